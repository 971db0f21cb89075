#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// The control groups that limit this process, as /proc and /sys in `root` tell them.
namespace hetool::os {

struct Cgroup {
  std::filesystem::path folder;
  bool is_version_1 = false;
};

/// The process's own group under a controller such as "memory", and each group above it that can be seen.
[[nodiscard]] std::vector<Cgroup> cgroups_of(const std::string& controller,
                                             const std::filesystem::path& root);

/// The time of how many CPUs their quotas allow, rounded up; nothing if there is no quota.
[[nodiscard]] std::optional<std::size_t> cpu_quota(const std::filesystem::path& root);

}  // namespace hetool::os
