#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "flags.h"
#include "plan/preset.h"
#include "presets.h"
#include "report.h"
#include "runtime/bench/base_extension.h"
#include "runtime/bench/ckks.h"
#include "runtime/bench/integers.h"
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

struct Sizes {
  std::size_t dimension;
  std::size_t primes;
  std::size_t special_primes;
};

Sizes read_sizes(const BenchArguments& arguments) {
  const Word special =
      read_integer("--special-primes", arguments.special_primes, 1, kMaxKeyPrimes / 2, "for example 2");
  return {
      read_integer("--ring-dim", arguments.ring_dimension, 1, security::kMaxDimension, "for example 32768"),
      read_integer("--primes", arguments.primes, 2, kMaxKeyPrimes - special, "for example 16"), special};
}

/// A preset for integers takes on the variant, if there is one.
Parameters preset_as(const std::string& name, std::optional<exact::Variant> variant) {
  Parameters preset = find_preset(name);
  if (!variant || preset.is_real()) return preset;
  return plan::adopt_preset({.preset = preset.spec(), .variant = variant}).parameters;
}

/// Those of --params or --preset, which have to be for the scheme; nothing if there is neither.
std::optional<Parameters> given_parameters(const BenchArguments& arguments, std::string_view scheme,
                                           std::optional<exact::Variant> variant) {
  std::optional<Parameters> parameters;
  if (arguments.parameters) {
    io::InputFile file(*arguments.parameters);
    parameters = io::read_parameters(file);
  } else if (arguments.preset) {
    const bool suits = find_preset(*arguments.preset).spec().scheme() == scheme;
    parameters = preset_as(*arguments.preset, suits ? std::nullopt : variant);
  }
  if (parameters && parameters->spec().scheme() != scheme)
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected parameters for {}, found {}",
                            arguments.parameters.value_or(arguments.preset.value_or("")), scheme,
                            parameters->spec().scheme()),
                "name the suite of their scheme");
  return parameters;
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
  std::optional<Parameters> parameters = given_parameters(arguments, "ckks", std::nullopt);
  const auto [dimension, primes, special] = read_sizes(arguments);
  if (!parameters) parameters = runtime::bench::ckks_parameters(dimension, primes, special);
  return runtime::bench::time_ckks(*parameters, parameters->backend(backend));
}

std::vector<Timing> time_integers(const Parameters& parameters, const BenchArguments& arguments,
                                  const kernels::Backend& backend) {
  return (arguments.squarings ? runtime::bench::time_squarings : runtime::bench::time_integers)(
      parameters, parameters.backend(backend));
}

template <exact::Variant Variant>
std::vector<Timing> time_scheme(const BenchArguments& arguments, const kernels::Backend& backend) {
  std::optional<Parameters> parameters = given_parameters(arguments, exact::scheme_name(Variant), Variant);
  const auto [dimension, primes, special] = read_sizes(arguments);
  if (!parameters) parameters = runtime::bench::integer_parameters(Variant, dimension, primes, special);
  return time_integers(*parameters, arguments, backend);
}

std::vector<Timing> time_multipliers(const BenchArguments& arguments, const kernels::Backend& backend) {
  const std::string preset = arguments.preset.value_or("hpr-b");
  if (arguments.parameters || find_preset(preset).is_real())
    throw Error(ExitCode::bad_input, "the suite multipliers takes a preset for integers",
                "for example --preset hpr-c; the suite bfv takes --params");
  std::vector<Timing> timings;
  for (const exact::Variant variant : {exact::Variant::hps, exact::Variant::behz, exact::Variant::hpr})
    for (Timing& timing : time_integers(preset_as(preset, variant), arguments, backend)) {
      timing.name = fmt::format("{}_{}", exact::name_of(variant), timing.name);
      timings.push_back(std::move(timing));
    }
  return timings;
}

constexpr std::array kSuites{Suite{"bfv", time_scheme<exact::Variant::hps>},
                             Suite{"bgv", time_scheme<exact::Variant::bgv>},
                             Suite{"ckks", time_ckks},
                             Suite{"yashe", time_scheme<exact::Variant::yashe>},
                             Suite{"multipliers", time_multipliers},
                             Suite{"reductions", at_own_sizes<runtime::bench::time_reductions>},
                             Suite{"base-extension", at_own_sizes<runtime::bench::time_base_extension>}};
/// So many of them run if none is named.
constexpr std::size_t kUsualSuites = 3;

std::vector<Suite> choose_suites(const BenchArguments& arguments) {
  std::vector<std::string> names = arguments.suites;
  if (names.empty() && arguments.parameters)
    throw Error(ExitCode::bad_input, "--params needs the suite of its scheme",
                "for example hetool bench bfv --params params.json");
  if (names.empty() && arguments.preset) names = {find_preset(*arguments.preset).spec().scheme()};
  if (names.empty()) return {kSuites.begin(), kSuites.begin() + kUsualSuites};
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
  for (const Suite& suite : choose_suites(arguments)) {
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
