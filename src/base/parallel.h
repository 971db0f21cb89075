#pragma once

#include <cstddef>
#include <functional>

namespace hetool {

/// The CPUs that the process may use.
[[nodiscard]] std::size_t available_threads();

/// Runs `work`; the parallel loops within it share `threads` threads.
void with_threads(std::size_t threads, const std::function<void()>& work);

/// The threads that a parallel loop started here may use.
[[nodiscard]] std::size_t current_threads();

/// Calls `body` for each index below `count`, in any order. Loops nest: an inner loop spreads only
/// to threads that are idle. The first exception ends the loop and is thrown again.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace hetool
