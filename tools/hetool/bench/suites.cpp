#include "bench/suites.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/base_extension.h"
#include "bench/cipher.h"
#include "bench/ckks.h"
#include "bench/integers.h"
#include "bench/reductions.h"
#include "bench/transforms.h"
#include "compile/computation.h"
#include "drivers/exact/search/preset.h"
#include "flags.h"
#include "format/parameter_json.h"
#include "language/builtins/statistics.h"
#include "presets.h"
#include "schemes/exact/methods.h"
#include "security/guidelines.h"

namespace hetool::cli {
namespace {

using bench::Timing;

constexpr std::size_t kUsualDimension = 32768;
/// For so many, paramgen gives each bit of a block a ciphertext, in a split ring.
constexpr std::size_t kManyBlocks = 65536;
constexpr std::size_t kLeastPrimes = 2;
constexpr std::size_t kPrimesPerSpecialPrime = 6;

struct Sizes {
  std::size_t dimension;
  std::size_t primes;
  std::size_t special_primes;
};

std::optional<std::size_t> read_dimension(const BenchArguments& arguments) {
  if (!arguments.ring_dimension) return std::nullopt;
  return read_integer("--ring-dim", *arguments.ring_dimension, 1, security::kMaxDimension,
                      "for example 32768");
}

/// As many as the ring's largest secure modulus takes, special ones included.
std::size_t usual_key_primes(std::size_t dimension) {
  const double bits = security::guideline_log2_modulus(dimension, {}, security::kRequiredBits).value_or(0);
  return std::min<std::size_t>(static_cast<std::size_t>(std::ceil(bits / kernels::kMaxPrimeBits)),
                               kMaxKeyPrimes);
}

Sizes read_sizes(const BenchArguments& arguments) {
  const std::size_t dimension = read_dimension(arguments).value_or(kUsualDimension);
  const std::size_t all = usual_key_primes(dimension);
  const std::size_t special =
      arguments.special_primes
          ? read_integer("--special-primes", *arguments.special_primes, 1, kMaxKeyPrimes / 2, "for example 2")
          : std::max<std::size_t>(1, all / kPrimesPerSpecialPrime);
  const std::size_t primes = arguments.primes ? read_integer("--primes", *arguments.primes, kLeastPrimes,
                                                             kMaxKeyPrimes - special, "for example 16")
                                              : std::max(all, kLeastPrimes + special) - special;
  return {dimension, primes, special};
}

Circuit read_cipher(const BenchArguments& arguments, std::string_view suite) {
  const bool is_aes = suite == "aes";
  const std::string name = arguments.circuit.value_or(is_aes ? "aes128" : "simon32-64");
  if (!compile::is_builtin(name) || !compile::builtin_name(name).starts_with(is_aes ? "aes" : "simon"))
    throw Error(
        ExitCode::bad_input,
        fmt::format("--circuit: expected a variant of {}, found \"{}\"", is_aes ? "AES" : "SIMON", name),
        is_aes ? "for example aes128-decrypt" : "for example simon64-128 or simon32-64-decrypt");
  return compile::builtin_circuit(name, compile::parse_settings(arguments.settings));
}

/// A preset for integers takes on the variant, if there is one.
Parameters preset_as(const std::string& name, std::optional<exact::Variant> variant) {
  Parameters preset = find_preset(name);
  if (!variant || preset.plaintexts().holds_reals) return preset;
  CryptoParameters names;
  exact::set_variant(names, *variant);
  return exact::adopt_preset(
             {.preset = preset.spec(), .scheme = names.scheme, .multiplier = names.multiplier})
      .parameters;
}

/// Those of --params or --preset, which have to be for the scheme; nothing if there is neither.
std::optional<Parameters> given_parameters(const BenchArguments& arguments, std::string_view scheme,
                                           std::optional<exact::Variant> variant) {
  std::optional<Parameters> parameters;
  if (arguments.parameters) {
    os::InputFile file(*arguments.parameters);
    parameters = format::read_parameters(file);
  } else if (arguments.preset) {
    const bool suits = find_preset(*arguments.preset).crypto().scheme == scheme;
    parameters = preset_as(*arguments.preset, suits ? std::nullopt : variant);
  }
  if (parameters && parameters->crypto().scheme != scheme)
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected parameters for {}, found {}",
                            arguments.parameters.value_or(arguments.preset.value_or("")), scheme,
                            parameters->crypto().scheme),
                "name the suite of their scheme");
  return parameters;
}

std::vector<Timing> time_transforms(const BenchArguments& arguments, const kernels::Backend& backend) {
  return bench::time_transforms(read_dimension(arguments), backend);
}

std::vector<Timing> time_simon(const BenchArguments& arguments, const kernels::Backend& backend) {
  return bench::time_cipher(read_cipher(arguments, "simon"), std::nullopt, backend);
}

std::vector<Timing> time_simon_on_bits(const BenchArguments& arguments, const kernels::Backend& backend) {
  return bench::time_cipher(read_cipher(arguments, "simon"), kManyBlocks, backend);
}

std::vector<Timing> time_aes(const BenchArguments& arguments, const kernels::Backend& backend) {
  return bench::time_cipher(read_cipher(arguments, "aes"), kManyBlocks, backend);
}

template <auto Time>
std::vector<Timing> at_own_sizes(const BenchArguments& /*arguments*/, const kernels::Backend& backend) {
  return Time(backend);
}

std::vector<Timing> time_ckks(const BenchArguments& arguments, const kernels::Backend& backend) {
  std::optional<Parameters> parameters = given_parameters(arguments, "ckks", std::nullopt);
  const auto [dimension, primes, special] = read_sizes(arguments);
  if (!parameters) parameters = bench::ckks_parameters(dimension, primes, special);
  return bench::time_ckks(*parameters, parameters->backend(backend));
}

std::vector<Timing> time_integers(const Parameters& parameters, const BenchArguments& arguments,
                                  const kernels::Backend& backend) {
  return (arguments.squarings ? bench::time_squarings : bench::time_integers)(parameters,
                                                                              parameters.backend(backend));
}

template <exact::Variant Variant>
std::vector<Timing> time_scheme(const BenchArguments& arguments, const kernels::Backend& backend) {
  std::optional<Parameters> parameters = given_parameters(arguments, exact::scheme_name(Variant), Variant);
  const auto [dimension, primes, special] = read_sizes(arguments);
  if (!parameters) parameters = bench::integer_parameters(Variant, dimension, primes, special);
  return time_integers(*parameters, arguments, backend);
}

std::vector<Timing> time_multipliers(const BenchArguments& arguments, const kernels::Backend& backend) {
  const std::string preset = arguments.preset.value_or("hpr-b");
  if (arguments.parameters || find_preset(preset).plaintexts().holds_reals)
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

constexpr std::array kSuites{Suite{"ntt", time_transforms},
                             Suite{"bfv", time_scheme<exact::Variant::hps>},
                             Suite{"bgv", time_scheme<exact::Variant::bgv>},
                             Suite{"ckks", time_ckks},
                             Suite{"simon", time_simon},
                             Suite{"simon-bits", time_simon_on_bits},
                             Suite{"aes", time_aes},
                             Suite{"yashe", time_scheme<exact::Variant::yashe>},
                             Suite{"multipliers", time_multipliers},
                             Suite{"reductions", at_own_sizes<bench::time_reductions>},
                             Suite{"base-extension", at_own_sizes<bench::time_base_extension>}};

bool describes_cipher(const BenchArguments& arguments) {
  return arguments.circuit || !arguments.settings.empty();
}

/// Those of the usual suites that the flags are about.
std::vector<std::string> implied_suites(const BenchArguments& arguments) {
  if (arguments.parameters)
    throw Error(ExitCode::bad_input, "--params needs the suite of its scheme",
                "for example hetool bench bfv --params params.json");
  if (arguments.preset) return {find_preset(*arguments.preset).crypto().scheme};
  if (describes_cipher(arguments))
    return {compile::builtin_name(arguments.circuit.value_or("")).starts_with("aes") ? "aes" : "simon"};
  if (arguments.squarings) return {"bfv", "bgv"};
  if (arguments.primes || arguments.special_primes) return {"bfv", "bgv", "ckks"};
  if (arguments.ring_dimension) return {"ntt", "bfv", "bgv", "ckks"};
  return {"ntt", "bfv", "bgv", "ckks", "simon"};
}

/// A flag that changes nothing would pass off one measurement as another.
void refuse_idle_flags(const BenchArguments& arguments, const std::vector<std::string>& names) {
  const auto require = [&names](bool is_given, std::string_view flag,
                                const std::vector<std::string>& takers) {
    if (is_given && std::ranges::find_first_of(names, takers) == names.end())
      throw Error(ExitCode::bad_input, fmt::format("{} has no effect on {}", flag, fmt::join(names, ", ")),
                  fmt::format("it is for {}", fmt::join(takers, ", ")));
  };
  require(arguments.ring_dimension.has_value(), "--ring-dim", {"ntt", "bfv", "bgv", "ckks", "yashe"});
  require(arguments.primes || arguments.special_primes, arguments.primes ? "--primes" : "--special-primes",
          {"bfv", "bgv", "ckks", "yashe"});
  require(arguments.preset || arguments.parameters, arguments.preset ? "--preset" : "--params",
          {"bfv", "bgv", "ckks", "yashe", "multipliers"});
  require(arguments.squarings, "--squarings", {"bfv", "bgv", "yashe", "multipliers"});
  require(describes_cipher(arguments), arguments.circuit ? "--circuit" : "--set",
          {"simon", "simon-bits", "aes"});
}

}  // namespace

std::span<const Suite> all_suites() { return kSuites; }

std::vector<Suite> choose_suites(const BenchArguments& arguments) {
  const std::vector<std::string> names =
      arguments.suites.empty() ? implied_suites(arguments) : arguments.suites;
  std::vector<Suite> suites;
  for (const std::string& name : names) {
    const auto* suite = std::ranges::find(kSuites, name, &Suite::name);
    if (suite == kSuites.end())
      throw Error(ExitCode::bad_input, fmt::format("there is no suite \"{}\"", name),
                  "hetool bench --list shows them");
    suites.push_back(*suite);
  }
  refuse_idle_flags(arguments, names);
  // A mistake shows before the first suite has taken its time.
  read_sizes(arguments);
  for (const std::string& name : names)
    if (describes_cipher(arguments) && (name == "aes" || name.starts_with("simon")))
      read_cipher(arguments, name);
  return suites;
}

}  // namespace hetool::cli
