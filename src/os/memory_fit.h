#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace hetool::os {

/// What a job will take beyond what the process holds.
struct MemoryNeed {
  /// On one thread, and for each further one.
  std::uint64_t bytes = 0;
  std::uint64_t thread_bytes = 0;
};

/// While it lives, only as many threads work as the limits on memory allow.
class MemoryFit {
 public:
  /// Refuses the job if even one thread is too much.
  MemoryFit(const std::string& job, const MemoryNeed& need);

  [[nodiscard]] std::size_t threads() const { return threads_; }
  /// What those leave unused.
  [[nodiscard]] std::uint64_t spare_bytes() const { return spare_bytes_; }

 private:
  std::size_t threads_;
  std::uint64_t spare_bytes_;
  std::shared_ptr<void> thread_limit_;
};

}  // namespace hetool::os
