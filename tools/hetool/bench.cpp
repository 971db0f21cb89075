#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "flags.h"
#include "presets.h"
#include "report.h"
#include "runtime/bench/base_extension.h"
#include "runtime/bench/ckks.h"
#include "runtime/bench/reductions.h"

namespace hetool::cli {
namespace {

using runtime::bench::Timing;

std::string machine_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);)
    if (const std::size_t colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos)
      return line.substr(colon + 2);
  return "unknown";
}

Parameters choose_parameters(const BenchArguments& arguments) {
  if (arguments.preset) return find_preset(*arguments.preset);
  const Word special =
      read_integer("--special-primes", arguments.special_primes, 1, kMaxKeyPrimes / 2, "for example 2");
  return runtime::bench::ckks_parameters(
      read_integer("--ring-dim", arguments.ring_dimension, 1, security::kMaxDimension, "for example 32768"),
      read_integer("--primes", arguments.primes, 2, kMaxKeyPrimes - special, "for example 16"), special);
}

struct Suite {
  std::string_view name;
  std::vector<Timing> (*run)(const BenchArguments&, const kernels::Backend&);
};

template <auto Time>
std::vector<Timing> at_own_sizes(const BenchArguments& /*arguments*/, const kernels::Backend& backend) {
  return Time(backend);
}

std::vector<Timing> time_ckks(const BenchArguments& arguments, const kernels::Backend& backend) {
  const Parameters parameters = choose_parameters(arguments);
  return runtime::bench::time_ckks(parameters, parameters.backend(backend));
}

constexpr std::array kSuites{Suite{"ckks", time_ckks},
                             Suite{"reductions", at_own_sizes<runtime::bench::time_reductions>},
                             Suite{"base-extension", at_own_sizes<runtime::bench::time_base_extension>}};

std::vector<Suite> choose_suites(const std::vector<std::string>& names) {
  if (names.empty()) return {kSuites.front()};
  std::vector<Suite> suites;
  for (const std::string& name : names) {
    const auto* suite = std::ranges::find(kSuites, name, &Suite::name);
    if (suite == kSuites.end())
      throw Error(ExitCode::bad_input, fmt::format("there is no suite \"{}\"", name),
                  "hetool bench --list shows them");
    suites.push_back(*suite);
  }
  return suites;
}

io::Json to_json(std::string_view suite, const Timing& timing) {
  io::Json result{{"suite", suite},
                  {"name", timing.name},
                  {"ring_dimension", timing.ring_dimension},
                  {"log2_qp", timing.log2_modulus},
                  {"threads", current_threads()},
                  {"simd", timing.backend->name},
                  {"seconds", timing.seconds},
                  {"runs", timing.runs}};
  for (const auto& [name, value] : timing.figures) result[name] = value;
  return result;
}

std::string to_text(const Timing& timing) {
  std::string line =
      fmt::format("  {:<24}{:>7}{:>7.0f}  {:<9}{:>10.3f} ms", timing.name, timing.ring_dimension,
                  timing.log2_modulus, timing.backend->name, 1000 * timing.seconds);
  for (const auto& [name, value] : timing.figures) line += fmt::format("  {} {:g}", name, value);
  return line + "\n";
}

}  // namespace

void run(const BenchArguments& arguments, const CommonArguments& common) {
  const io::OutputFile output{std::string(io::kStandardStream)};
  if (arguments.list) {
    std::vector<std::string_view> names;
    names.reserve(kSuites.size());
    for (const Suite& suite : kSuites) names.push_back(suite.name);
    return common.json ? print_report({{"suites", names}}, true)
                       : output.append(fmt::format("{}\n", fmt::join(names, "\n")));
  }

  io::Json results = io::Json::array();
  for (const Suite& suite : choose_suites(arguments.suites)) {
    std::string text = fmt::format("{:<26}{:>7}{:>7}  {:<9}{:>13}\n",
                                   fmt::format("{}, {} threads", suite.name, current_threads()), "n", "bits",
                                   "back end", "median");
    for (const Timing& timing : suite.run(arguments, kernels::default_backend())) {
      results.push_back(to_json(suite.name, timing));
      text += to_text(timing);
    }
    if (!common.json) output.append(text);
  }
  if (common.json) print_report({{"machine", machine_name()}, {"results", results}}, true);
}

}  // namespace hetool::cli
