#include "runtime/verification.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/parallel.h"

namespace hetool::runtime {

void verify_unread_chunks(const std::vector<engine::Input>& inputs, const engine::Run& run,
                          const compile::Reads& reads) {
  const engine::Destination& destination = run.destination;
  // By file, column and wire. In an evaluation key, those are a key and its row.
  std::set<std::tuple<const format::ContainerReader*, std::size_t, std::size_t>> read;
  for (const auto& [input, wire] : reads.wires)
    read.emplace(run.feeds[input].file, run.feeds[input].column, wire);
  const std::vector<KeyPurpose>& keys = run.key.header().keys;
  for (const auto& [purpose, rows] : reads.key_rows)
    for (std::size_t row = 0; row < rows; ++row)
      read.emplace(&run.key, std::ranges::find(keys, purpose) - keys.begin(), row);

  const auto verify_unless_read = [&](const format::ContainerReader& file, std::uint64_t first,
                                      std::uint64_t last) {
    parallel_for(last - first, [&](std::size_t offset) {
      const format::ChunkLayout::Place place = file.layout().locate(first + offset);
      if (destination.skips_work() || !read.contains({&file, place.column, place.wire}))
        file.verify(first + offset);
    });
  };
  verify_unless_read(run.key, 0, run.key.layout().chunks());
  for (const engine::Input& input : inputs) {
    const format::ContainerReader* file = input.encrypted();
    if (file == nullptr) continue;
    const format::ChunkLayout& layout = file->layout();
    // An upload is small, and its chunks do not follow the batches.
    const bool is_split = destination.header().kind == format::FileKind::shard &&
                          file->header().kind == format::FileKind::table && file->header().rows() > 1;
    const auto start_of = [&](std::size_t batch) {
      return std::min(layout.position(batch, 0, 0, 0), layout.chunks());
    };
    verify_unless_read(*file, is_split ? start_of(destination.batches().first) : 0,
                       is_split ? start_of(destination.batches().last) : layout.chunks());
  }
}

}  // namespace hetool::runtime
