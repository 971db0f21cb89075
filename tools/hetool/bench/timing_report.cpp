#include "bench/timing_report.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/byte_size.h"
#include "base/parallel.h"

namespace hetool::cli {
namespace {

using bench::Timing;

constexpr std::string_view kColumns = "{:<26}{:>7}{:>6}  {:<12}{:>9}{:>8}{:>7}{:>13}";

std::string format_duration(double seconds) {
  const auto [value, unit] = seconds < 1e-3 ? std::pair(1e6 * seconds, "us")
                             : seconds < 1  ? std::pair(1e3 * seconds, "ms")
                                            : std::pair(seconds, "s");
  const int places = value < 10 ? 2 : value < 100 ? 1 : 0;
  return fmt::format("{:.{}f} {:<2}", value, places, unit);
}

std::string format_spread(const runtime::Sample& sample) {
  if (sample.runs < 2) return "-";
  return fmt::format("{:.1f}%", 100 * (sample.upper_quartile - sample.lower_quartile) / sample.seconds);
}

std::string table_row(const Timing& timing) {
  std::string line = fmt::format(kColumns, fmt::format("  {}", timing.name), timing.ring_dimension,
                                 fmt::format("{:.0f}", timing.log2_modulus), timing.backend->name,
                                 format_duration(timing.sample.seconds), format_spread(timing.sample),
                                 timing.sample.runs, format_bytes(timing.peak_bytes));
  for (const auto& [name, value] : timing.figures) line += fmt::format("  {} {:g}", name, value);
  return line + "\n";
}

}  // namespace

std::string machine_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);)
    if (const std::size_t colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos)
      return line.substr(colon + 2);
  return "unknown";
}

std::string table_heading(const kernels::Backend& backend) {
  return fmt::format("{}, back end {}, {} thread{}\n", machine_name(), backend.name, current_threads(),
                     current_threads() == 1 ? "" : "s");
}

std::string suite_table(std::string_view suite, const std::vector<Timing>& timings) {
  std::string text = fmt::format("\n{}\n", fmt::format(kColumns, suite, "n", "bits", "back end", "median",
                                                       "spread", "runs", "peak memory"));
  for (const Timing& timing : timings) text += table_row(timing);
  return text;
}

format::Json describe_timing(std::string_view suite, const Timing& timing) {
  format::Json result{{"suite", suite},
                      {"name", timing.name},
                      {"ring_dimension", timing.ring_dimension},
                      {"log2_qp", timing.log2_modulus},
                      {"threads", current_threads()},
                      {"simd", timing.backend->name},
                      {"seconds", timing.sample.seconds},
                      {"lower_quartile_seconds", timing.sample.lower_quartile},
                      {"upper_quartile_seconds", timing.sample.upper_quartile},
                      {"runs", timing.sample.runs},
                      {"peak_memory_bytes", timing.peak_bytes}};
  for (const auto& [name, value] : timing.figures) result[name] = value;
  return result;
}

}  // namespace hetool::cli
