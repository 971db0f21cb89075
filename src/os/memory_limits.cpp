#include "os/memory_limits.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "base/byte_size.h"
#include "base/decimal.h"
#include "base/error.h"
#include "os/cgroups.h"

namespace hetool::os {
namespace {

using Figures = std::map<std::string, std::uint64_t>;

constexpr std::uint64_t kNoMemoryLimit = std::uint64_t{1} << 62;

std::optional<std::uint64_t> chosen_max_memory = kNoMemoryLimit;

/// Lines of a name and a number, in bytes. A file that is missing has none.
Figures read_figures(const std::filesystem::path& path) {
  Figures figures;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string name;
    if (std::uint64_t number = 0; words >> name >> number)
      figures[name] = line.ends_with(" kB") ? 1024 * number : number;
  }
  return figures;
}

std::uint64_t left_of(std::uint64_t limit, std::uint64_t used) { return limit - std::min(limit, used); }

void add_cgroup(const Cgroup& group, std::uint64_t resident, std::uint64_t free_swap,
                std::vector<MemoryLimit>& limits) {
  // A file of one number, which may also be missing or say "max".
  const auto figure = [&group](const char* in_version_1, const char* in_version_2, std::uint64_t otherwise) {
    std::string word;
    std::ifstream(group.folder / (group.is_version_1 ? in_version_1 : in_version_2)) >> word;
    return std::min<std::uint64_t>(parse_decimal(word).value_or(otherwise), kNoMemoryLimit);
  };
  Figures statistics = read_figures(group.folder / "memory.stat");
  std::uint64_t limit = figure("memory.limit_in_bytes", "memory.max", kNoMemoryLimit);
  // Under version 1 this tells the limit of a parent whose folder a container does not show.
  if (const auto inherited = statistics.find("hierarchical_memory_limit"); inherited != statistics.end())
    limit = std::min(limit, inherited->second);
  if (limit == kNoMemoryLimit) return;
  const std::uint64_t usage = figure("memory.usage_in_bytes", "memory.current", 0);
  // What the kernel takes back before it kills.
  const std::uint64_t reclaimable =
      group.is_version_1
          ? statistics["total_active_file"] + statistics["total_inactive_file"]
          : statistics["active_file"] + statistics["inactive_file"] + statistics["slab_reclaimable"];
  const std::uint64_t taken = left_of(usage, reclaimable);
  std::uint64_t swap = left_of(figure("memory.memsw.limit_in_bytes", "memory.swap.max", kNoMemoryLimit),
                               figure("memory.memsw.usage_in_bytes", "memory.swap.current", 0));
  // Under version 1 the figures for swap count memory as well.
  if (group.is_version_1) swap = left_of(swap, left_of(limit, usage));
  limits.push_back({fmt::format("a cgroup's limit of {}", format_bytes(limit)),
                    "give the container or the job more memory", left_of(limit, left_of(taken, resident)),
                    resident, std::min(swap, free_swap)});
}

}  // namespace

std::vector<MemoryLimit> read_memory_limits(const std::filesystem::path& root) {
  std::vector<MemoryLimit> limits;
  const std::uint64_t resident = read_figures(root / "proc/self/status")["VmRSS:"];
  Figures machine = read_figures(root / "proc/meminfo");
  const std::uint64_t free_swap = machine["SwapFree:"];
  if (machine.contains("MemAvailable:"))
    limits.push_back({"what is free on this machine", "end other programs or use a larger machine",
                      machine["MemAvailable:"] + resident, resident, free_swap});

  for (const Cgroup& group : cgroups_of("memory", root)) add_cgroup(group, resident, free_swap, limits);
  return limits;
}

void set_max_memory(std::optional<std::uint64_t> bytes) { chosen_max_memory = bytes; }

std::vector<MemoryLimit> memory_limits() {
  if (!chosen_max_memory) return {};
  std::vector<MemoryLimit> limits = read_memory_limits("/");
  Figures own = read_figures("/proc/self/status");
  if (*chosen_max_memory != kNoMemoryLimit)
    limits.insert(limits.begin(), {"--max-memory", "raise it", *chosen_max_memory, own["VmRSS:"]});
  for (const auto& [resource, source, held] :
       {std::tuple(RLIMIT_AS, "ulimit -v", "VmSize:"), std::tuple(RLIMIT_DATA, "ulimit -d", "VmData:")})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur < kNoMemoryLimit)
      limits.push_back({source, "raise that limit", limit.rlim_cur, own[held], 0, true});
  return limits;
}

void fail_memory(const std::string& job, std::uint64_t bytes, const MemoryLimit& limit) {
  throw Error(ExitCode::system_failure,
              fmt::format("{} needs at least {} of memory, but {} allows {}", job, format_bytes(bytes),
                          limit.source, format_bytes(limit.bytes + limit.swap)),
              limit.remedy + "; --max-memory unlimited tries anyway");
}

std::uint64_t spare_memory() {
  std::uint64_t spare = kNoMemoryLimit;
  for (const MemoryLimit& limit : memory_limits())
    spare = std::min(spare, left_of(limit.bytes + limit.swap, limit.held));
  return spare;
}

void require_memory(const std::string& job, std::uint64_t more_bytes) {
  for (const MemoryLimit& limit : memory_limits())
    if (limit.held + more_bytes > limit.bytes + limit.swap) fail_memory(job, limit.held + more_bytes, limit);
}

void watch_memory(const char* job) {
  // A look takes a fraction of a millisecond, and so many additions take a few mebibytes at most.
  constexpr std::size_t kAdditionsPerLook = 2048;
  constexpr std::uint64_t kBytesUntilNextLook = std::uint64_t{8} << 20;
  thread_local std::size_t additions = 0;
  if (++additions % kAdditionsPerLook != 0) return;
  for (const MemoryLimit& limit : memory_limits()) {
    // An array that doubles takes a share of all that is held at once. A limit on mappings refuses that by
    // itself.
    const std::uint64_t needed = limit.held + limit.held / 4 + kBytesUntilNextLook;
    if (!limit.counts_mappings && needed > limit.bytes + limit.swap) fail_memory(job, needed, limit);
  }
}

}  // namespace hetool::os
