#include "os/cgroups.h"

#include <filesystem>

#include "os/memory_limits.h"
#include "support/catch.h"
#include "support/scratch_folder.h"

namespace hetool {
namespace {

/// A root with these files of /proc and /sys.
class FakeRoot {
 public:
  FakeRoot(std::initializer_list<std::pair<const char*, const char*>> files) {
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories((path() / name).parent_path());
      test::write_file(path() / name, text);
    }
  }

  [[nodiscard]] std::filesystem::path path() const { return folder_ / ""; }

 private:
  test::ScratchFolder folder_;
};

TEST_CASE("the tightest CPU quota above the process counts, rounded up") {
  const FakeRoot version_2{{"proc/self/cgroup", "0::/jobs/mine\n"},
                           {"sys/fs/cgroup/cpu.max", "800000 100000\n"},
                           {"sys/fs/cgroup/jobs/cpu.max", "250000 100000\n"},
                           {"sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n"}};
  CHECK(os::cpu_quota(version_2.path()) == 3);
  const FakeRoot version_1{{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}};
  CHECK(os::cpu_quota(version_1.path()) == 1);
  const FakeRoot unlimited{{"proc/self/cgroup", "4:cpu:/\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}};
  CHECK_FALSE(os::cpu_quota(unlimited.path()));
}

TEST_CASE("under version 1, the memory limit of a hidden parent counts") {
  const FakeRoot root{{"proc/self/cgroup", "7:memory:/pods/1/container\n"},
                      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                      {"sys/fs/cgroup/memory/memory.usage_in_bytes", "3000000\n"},
                      {"sys/fs/cgroup/memory/memory.stat",
                       "hierarchical_memory_limit 500000000\ntotal_inactive_file 1000000\n"}};
  const std::vector<os::MemoryLimit> limits = os::read_memory_limits(root.path());
  REQUIRE(limits.size() == 1);
  CHECK(limits[0].bytes == 498000000);
}

}  // namespace
}  // namespace hetool
