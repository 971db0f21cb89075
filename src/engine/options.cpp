#include "engine/options.h"

#include <mutex>

#include "base/parallel.h"

namespace hetool::engine {

void for_each_chunk(std::uint64_t count, const Progress& progress,
                    const std::function<void(std::uint64_t)>& body) {
  std::mutex mutex;
  double done = 0;
  parallel_for(count, [&](std::size_t position) {
    body(position);
    const std::scoped_lock lock(mutex);
    progress(++done / static_cast<double>(count));
  });
}

}  // namespace hetool::engine
