#include "format/chunk_layout.h"

#include <algorithm>

#include "base/random.h"
#include "circuit/ciphers/transcipher.h"
#include "format/uploads.h"

namespace hetool::format {

ChunkLayout::ChunkLayout(const Header& header)
    : plain_primes_(has_rows(header.kind) ? header.parameters.plain_primes() : 1) {
  const Parameters& parameters = header.parameters;
  const KeyLayout& keys = parameters.keys();
  const std::size_t dimension = parameters.shape().length();
  const ChunkShape key_row{parameters.key_basis(), keys.parts, keys.parts > 1};
  const std::size_t tag_bytes = header.protection ? sizeof(PassphraseLock::Tag) : 0;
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
    case FileKind::eval_key:
      for (const KeyPurpose& key : header.keys) {
        key_starts_[key] = chunks_per_batch_;
        if (key.kind == KeyPurpose::Kind::rotation)
          add_ciphertexts({keys.rotation_basis, 2, true}, keys.rotation_rows.size());
        else if (key.kind == KeyPurpose::Kind::uploads)
          add_ciphertexts({keys.chain, keys.parts, keys.parts > 1}, transcipher::kKeyBits);
        else
          add_ciphertexts(key_row, key.kind == KeyPurpose::Kind::products ? keys.product_rows.size() : 1);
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
      break;
  }
}

void ChunkLayout::add_chunks(ChunkShape shape, std::uint64_t count, std::uint64_t payload_bytes) {
  runs_.push_back({std::move(shape), payload_bytes, chunks_per_batch_, bytes_per_batch_});
  chunks_per_batch_ += count;
  bytes_per_batch_ += count * (payload_bytes + kChunkOverheadBytes);
}

std::uint64_t ChunkLayout::bytes() const {
  return static_cast<std::uint64_t>(std::min(DoubleWord{bytes_per_batch_} * batches_, DoubleWord{1} << 62));
}

ChunkLayout::Place ChunkLayout::locate(std::uint64_t position) const {
  ensure(position < chunks(), "the file has such a chunk");
  const std::uint64_t within = position % chunks_per_batch_;
  const std::size_t column =
      std::ranges::upper_bound(runs_, within, {}, &Run::first_chunk) - runs_.begin() - 1;
  const Run& run = runs_[column];
  const std::size_t batch = position / chunks_per_batch_;
  const std::size_t plane = within - run.first_chunk;
  const std::uint64_t offset =
      batch * bytes_per_batch_ + run.first_byte + plane * (run.payload_bytes + kChunkOverheadBytes);
  return {&run.shape, offset, run.payload_bytes, batch, column, plane / plain_primes_, plane % plain_primes_};
}

}  // namespace hetool::format
