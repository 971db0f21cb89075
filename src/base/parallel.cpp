#include "base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace hetool {

std::size_t available_threads() { return tbb::info::default_concurrency(); }

void with_threads(std::size_t threads, const std::function<void()>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

std::size_t current_threads() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count <= 1 || current_threads() == 1) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  // Isolated in both senses. A thread that waits here takes up no outer work, which would hold more
  // memory and could meet a lock that it already holds. And a failure elsewhere never cuts this loop
  // short in silence, leaving half-written results.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, count, body, context);
  });
}

}  // namespace hetool
