#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace hetool {

/// The CPUs that the process may run on.
[[nodiscard]] std::size_t available_threads();

/// How many of so many threads the system lets the process have now, its own included.
[[nodiscard]] std::size_t startable_threads(std::size_t wanted);

/// Runs `work`; the parallel loops within it share `threads` threads.
void with_threads(std::size_t threads, const std::function<void()>& work);

/// While the result lives, at most so many threads work.
[[nodiscard]] std::shared_ptr<void> limit_threads(std::size_t threads);

/// The threads that a parallel loop started here may use.
[[nodiscard]] std::size_t current_threads();

/// Calls `body` for each index below `count`, in any order. Loops nest: an inner loop spreads only
/// to threads that are idle. The first exception ends the loop and is thrown again.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Runs `body` for each task that is started, on any thread. Tasks may start others.
class TaskGroup {
 public:
  explicit TaskGroup(std::function<void(std::size_t)> body);
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  ~TaskGroup();

  void start(std::size_t task);
  /// Works on tasks until none is left. The first exception cancels the rest and is thrown again.
  void wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hetool
