#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// How much memory the process may take.
namespace hetool::os {

struct MemoryLimit {
  /// As the subject of "allows", and what the user can do about it.
  std::string source;
  std::string remedy;
  /// For the whole process, and what it has of that now.
  std::uint64_t bytes = 0;
  std::uint64_t held = 0;
  /// Beyond `bytes`: slow, but better than a refusal.
  std::uint64_t swap = 0;
  /// It counts what is mapped, whether or not that is used.
  bool counts_mappings = false;
};

/// Free memory, and each cgroup above the process that has a limit, as told by /proc and /sys in `root`.
[[nodiscard]] std::vector<MemoryLimit> read_memory_limits(const std::filesystem::path& root);

/// For the whole process: one limit more, or with nothing, none at all.
void set_max_memory(std::optional<std::uint64_t> bytes);

/// Those of this machine, of ulimit and of `set_max_memory`, as they stand now.
[[nodiscard]] std::vector<MemoryLimit> memory_limits();

/// Throws: `job` needs `bytes` in all, which the limit does not allow.
[[noreturn]] void fail_memory(const std::string& job, std::uint64_t bytes, const MemoryLimit& limit);

/// Refuses a job that would take `more_bytes` beyond what the process holds.
void require_memory(const std::string& job, std::uint64_t more_bytes);
/// The most that it would allow.
[[nodiscard]] std::uint64_t spare_memory();

/// For work whose size shows only as it grows: called for each small addition, it looks at the limits now and
/// then, and refuses to go on near one.
void watch_memory(const char* job);

}  // namespace hetool::os
