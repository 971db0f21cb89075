#include "os/cgroups.h"

#include <algorithm>
#include <fstream>

#include "base/decimal.h"
#include "base/word.h"

namespace hetool::os {

std::vector<Cgroup> cgroups_of(const std::string& controller, const std::filesystem::path& root) {
  std::vector<Cgroup> found;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                               std::getline(groups, controllers, ':') &&
                                               std::getline(groups, group);) {
    const bool is_version_1 = !controllers.empty();
    if (is_version_1 && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    // In a container only the top folder may be there, and is its own.
    std::filesystem::path folder = root / "sys/fs/cgroup" / (is_version_1 ? controller : "");
    found.push_back({folder, is_version_1});
    for (const std::filesystem::path& name : std::filesystem::path(group).relative_path())
      found.push_back({folder /= name, is_version_1});
  }
  return found;
}

std::optional<std::size_t> cpu_quota(const std::filesystem::path& root) {
  std::optional<std::size_t> least;
  for (const auto& [folder, is_version_1] : cgroups_of("cpu", root)) {
    // A group with no quota says -1 or "max".
    std::string quota;
    Word period = 0;
    if (is_version_1) {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    } else {
      std::ifstream(folder / "cpu.max") >> quota >> period;
    }
    const Word time = parse_decimal(quota).value_or(0);
    if (time == 0 || period == 0) continue;
    const std::size_t cpus = divide_rounding_up(time, period);
    least = std::min(least.value_or(cpus), cpus);
  }
  return least;
}

}  // namespace hetool::os
