#include "format/chunk_layout.h"

#include <algorithm>
#include <ranges>

#include "base/random.h"
#include "circuit/ciphers/transcipher.h"
#include "format/uploads.h"

namespace hetool::format {

ChunkLayout::ChunkLayout(const Header& header)
    : plain_primes_(has_rows(header.kind) && !header.primes.are_shared ? header.plain_primes() : 1) {
  const Parameters& parameters = header.parameters;
  const KeyLayout& keys = parameters.keys();
  const std::size_t dimension = parameters.shape().length();
  const ChunkShape key_row{parameters.key_basis(), keys.parts, keys.parts > 1};
  const std::size_t tag_bytes = header.protection ? sizeof(Lock::Tag) : 0;
  const auto add_ciphertexts = [&](const ChunkShape& shape, std::size_t count) {
    std::uint64_t part_bytes = 0;
    for (const rns::Modulus& prime : shape.limbs) part_bytes += prime.bits() * dimension / 8;
    add_chunks(shape, count, (shape.seeded ? sizeof(Seed) : 0) + shape.stored_parts() * part_bytes);
  };
  switch (header.kind) {
    case FileKind::secret_key:
      add_chunks({}, 1, parameters.shape().dimension * sizeof(std::int16_t) + tag_bytes);
      break;
    case FileKind::upload_key:
      add_chunks({}, 1, transcipher::kKeyBits / 8 + tag_bytes);
      break;
    case FileKind::upload: {
      const std::size_t rest = header.rows() % kUploadChunkRows;
      add_chunks({}, header.rows() / kUploadChunkRows, upload_chunk_bytes(header, kUploadChunkRows));
      add_chunks({}, rest > 0 ? 1 : 0, upload_chunk_bytes(header, rest));
      break;
    }
    case FileKind::public_key:
      add_ciphertexts(key_row, 1);
      break;
    case FileKind::share_key:
      add_chunks({}, 1, sizeof(Seed) + tag_bytes);
      break;
    case FileKind::round_2:
      add_ciphertexts({key_row.limbs, 1}, keys.product_rows.size());
      break;
    case FileKind::part:
      batches_ = header.batches();
      for (const StoredColumn& column : header.columns)
        add_ciphertexts(
            {column.limbs, parameters.crypto().parties.value().pieces_of(header.joint.value().party).size()},
            parameters.ciphertexts(column) * plain_primes_);
      break;
    case FileKind::round_1:
    case FileKind::eval_key:
      for (const KeyPurpose& key :
           header.kind == FileKind::eval_key ? header.keys : parameters.key_purposes()) {
        key_starts_[key] = chunks_per_batch_;
        if (key.kind == KeyPurpose::Kind::rotation)
          add_ciphertexts({keys.rotation_basis, 2, true}, keys.rotation_rows.size());
        else if (key.kind == KeyPurpose::Kind::move)
          add_ciphertexts(key_row, keys.move_rows.size());
        else if (key.kind == KeyPurpose::Kind::uploads)
          add_ciphertexts({keys.chain, keys.parts, keys.parts > 1}, transcipher::kKeyBits);
        else if (key.kind == KeyPurpose::Kind::products)
          // The masks of a joint key for products are sums over the parties, so no seed gives them.
          add_ciphertexts({key_row.limbs, key_row.parts, key_row.seeded && !parameters.crypto().parties},
                          keys.product_rows.size());
        else
          add_ciphertexts(key_row, 1);
      }
      break;
    case FileKind::table:
    case FileKind::shard:
      batches_ = header.batches();
      if (const std::size_t own = header.shard.batches().size();
          header.kind == FileKind::shard && (own == 0 || !header.shard.adds_up))
        batches_ = own;
      for (const StoredColumn& column : header.columns)
        add_ciphertexts({column.limbs, column.parts, column.seeded},
                        parameters.ciphertexts(column) * plain_primes_);
      if (!header.folded.empty()) add_folded(header);
      break;
  }
}

void ChunkLayout::add_chunks(ChunkShape shape, std::uint64_t count, std::uint64_t payload_bytes) {
  runs_.push_back({std::move(shape), payload_bytes, chunks_per_batch_, bytes_per_batch_});
  chunks_per_batch_ += count;
  bytes_per_batch_ += count * (payload_bytes + kChunkOverheadBytes);
}

void ChunkLayout::add_folded(const Header& header) {
  folded_wires_ = wires_by_name(header);
  first_folded_.resize(header.columns.size());
  for (std::size_t index = folded_wires_.size(); index-- > 0;)
    first_folded_[folded_wires_[index].column] = index;
  for (const std::uint64_t batch : header.folded) {
    const std::size_t fold =
        fold_for(header.parameters, header.row_layout.batch(batch).rows, folded_wires_.size());
    folded_.push_back({batch, fold, start_of(batch) + divide_rounding_up(folded_wires_.size(), fold)});
  }
}

std::uint64_t ChunkLayout::bytes() const {
  const DoubleWord all = folded_.empty() ? DoubleWord{bytes_per_batch_} * batches_
                                         : DoubleWord{bytes_per_batch_ / chunks_per_batch_} * chunks();
  return static_cast<std::uint64_t>(std::min(all, DoubleWord{1} << 62));
}

std::uint64_t ChunkLayout::start_of(std::size_t batch) const {
  const auto next = std::ranges::lower_bound(folded_, batch, {}, &FoldedBatch::batch);
  if (next == folded_.begin()) return batch * chunks_per_batch_;
  return std::prev(next)->end + (batch - std::prev(next)->batch - 1) * chunks_per_batch_;
}

std::size_t ChunkLayout::fold_of(std::size_t batch) const {
  const auto found = std::ranges::lower_bound(folded_, batch, {}, &FoldedBatch::batch);
  return found != folded_.end() && found->batch == batch ? found->fold : 1;
}

std::uint64_t ChunkLayout::position(std::size_t batch, std::size_t column, std::size_t wire,
                                    std::size_t plain_prime) const {
  if (const std::size_t fold = fold_of(batch); fold > 1)
    return start_of(batch) + (first_folded_.at(column) + wire) / fold;
  return start_of(batch) + runs_.at(column).first_chunk + wire * plain_primes_ +
         (plain_primes_ > 1 ? plain_prime : 0);
}

Lane ChunkLayout::lane(std::size_t batch, std::size_t column, std::size_t wire) const {
  const std::size_t fold = fold_of(batch);
  return {fold, fold > 1 ? (first_folded_.at(column) + wire) % fold : 0};
}

ChunkLayout::Place ChunkLayout::locate(std::uint64_t position) const {
  ensure(position < chunks(), "the file has such a chunk");
  const std::size_t batch =
      *std::ranges::partition_point(std::views::iota(std::size_t{0}, batches_),
                                    [&](std::size_t at) { return start_of(at + 1) <= position; });
  const std::uint64_t within = position - start_of(batch);
  const std::size_t column =
      std::ranges::upper_bound(runs_, within, {}, &Run::first_chunk) - runs_.begin() - 1;
  const Run& run = runs_[column];
  const std::size_t plane = within - run.first_chunk;
  const std::uint64_t chunk_bytes = run.payload_bytes + kChunkOverheadBytes;
  const std::uint64_t offset = folded_.empty()
                                   ? batch * bytes_per_batch_ + run.first_byte + plane * chunk_bytes
                                   : position * chunk_bytes;
  const std::size_t fold = fold_of(batch);
  const ColumnWire first =
      fold > 1 ? folded_wires_[within * fold] : ColumnWire{column, plane / plain_primes_};
  return {&run.shape, offset, run.payload_bytes, batch, first.column, first.wire, plane % plain_primes_};
}

std::vector<ColumnWire> ChunkLayout::wires_in(const Place& place) const {
  const std::size_t fold = fold_of(place.batch);
  if (fold == 1) return {{place.column, place.wire}};
  const std::span rest = std::span(folded_wires_).subspan(first_folded_[place.column] + place.wire);
  return {rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(std::min(fold, rest.size()))};
}

}  // namespace hetool::format
