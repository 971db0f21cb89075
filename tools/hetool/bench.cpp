#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "flags.h"
#include "presets.h"
#include "report.h"
#include "runtime/real/benchmark.h"

namespace hetool::cli {
namespace {

constexpr const char* kSuite = "ckks";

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
  return runtime::reals::parameters_to_time(
      read_integer("--ring-dim", arguments.ring_dimension, 1, security::kMaxDimension, "for example 32768"),
      read_integer("--primes", arguments.primes, 2, kMaxKeyPrimes - special, "for example 16"), special);
}

}  // namespace

void run(const BenchArguments& arguments, const CommonArguments& common) {
  const io::OutputFile output{std::string(io::kStandardStream)};
  if (arguments.list)
    return common.json ? print_report({{"suites", {kSuite}}}, true)
                       : output.append(std::string(kSuite) + "\n");
  for (const std::string& suite : arguments.suites)
    if (suite != kSuite)
      throw Error(ExitCode::bad_input, fmt::format("there is no suite \"{}\"", suite),
                  "hetool bench --list shows them");

  const Parameters parameters = choose_parameters(arguments);
  const kernels::Backend& backend = parameters.backend(kernels::default_backend());
  io::Json results = io::Json::array();
  std::string text = fmt::format("{}: ring dimension {}, {:.0f} bits of modulus, {} threads, {}\n", kSuite,
                                 parameters.shape().dimension, parameters.log2_key_modulus(),
                                 current_threads(), backend.name);
  for (const runtime::reals::Timing& timing : runtime::reals::time_operations(parameters, backend)) {
    results.push_back({{"suite", kSuite},
                       {"name", timing.name},
                       {"ring_dimension", parameters.shape().dimension},
                       {"log2_qp", parameters.log2_key_modulus()},
                       {"threads", current_threads()},
                       {"simd", backend.name},
                       {"seconds", timing.seconds},
                       {"runs", timing.runs}});
    text += fmt::format("  {:<20}{:>10.3f} ms\n", timing.name, 1000 * timing.seconds);
  }
  if (common.json)
    print_report({{"machine", machine_name()}, {"results", results}}, true);
  else
    output.append(text);
}

}  // namespace hetool::cli
