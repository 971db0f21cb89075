#include "bench/memory.h"

#include <fstream>
#include <string>

namespace hetool::bench {

std::uint64_t peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word;)
    if (word == "VmHWM:") status >> kibibytes;
  return 1024 * kibibytes;
}

void reset_peak_memory() {
  constexpr char kResetPeak = '5';
  std::ofstream("/proc/self/clear_refs") << kResetPeak;
}

}  // namespace hetool::bench
