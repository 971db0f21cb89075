#include "io/chunk_layout.h"

#include <algorithm>

namespace hetool::io {

ChunkLayout::ChunkLayout(const Header& header) : passes_(header.parameters.passes()) {
  const Parameters& parameters = header.parameters;
  const KeyLayout& keys = parameters.keys();
  const std::size_t dimension = parameters.shape().length();
  const ChunkShape key_row{parameters.key_basis(), keys.parts, keys.parts > 1};
  switch (header.kind) {
    case FileKind::secret_key:
      add_run({}, 1, parameters.shape().dimension);
      break;
    case FileKind::public_key:
      add_run(key_row, 1, dimension);
      break;
    case FileKind::eval_key:
      add_run(key_row, keys.product_rows.empty() ? 0 : 1 + keys.product_rows.size(), dimension);
      add_run({keys.rotation_basis, 2, true}, keys.rotations.size() * keys.rotation_rows.size(), dimension);
      break;
    case FileKind::table:
      batches_ = header.batches();
      for (const StoredColumn& column : header.columns)
        add_run({column.limbs, column.parts, column.seeded},
                column.encoding.wires(column.spec.type) * passes_, dimension);
      break;
  }
}

void ChunkLayout::add_run(ChunkShape shape, std::size_t count, std::size_t dimension) {
  std::uint64_t part_bytes = 0;
  for (const rns::Modulus& prime : shape.limbs) part_bytes += prime.bits() * dimension / 8;
  const std::uint64_t ciphertext_bytes =
      (shape.seeded ? sizeof(Seed) : 0) + shape.stored_parts() * part_bytes;
  const std::uint64_t payload_bytes = shape.parts == 0 ? dimension * sizeof(std::int16_t) : ciphertext_bytes;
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
  return {&run.shape, offset, run.payload_bytes, batch, column, plane / passes_, plane % passes_};
}

}  // namespace hetool::io
