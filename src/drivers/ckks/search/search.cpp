#include "drivers/ckks/search/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "drivers/ckks/schedule/schedule.h"
#include "drivers/ckks/search/workload.h"
#include "params/rings.h"
#include "params/validation.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "schemes/ckks/parameters.h"
#include "schemes/registry.h"
#include "search/primes.h"

namespace hetool::ckks {
namespace {

using rns::Basis;
using Verdict = search::Trial::Verdict;

constexpr int kFullBits = kernels::kMaxPrimeBits;
/// Below it, primes that suit a ring are too few to lie near one another.
constexpr int kLeastScaleBits = 30;
/// For rows and public inputs that differ from those planned for.
constexpr double kMarginBits = 1;
/// What the last level has above the scale: the least, and what saves a level where a result is above it.
constexpr int kLeastHeadroom = 3;
constexpr int kAmpleHeadroom = 15;
/// How far a digit has to stay below the special modulus times the scale, for a product and for a mean.
constexpr double kProductDigitBits = 14;
constexpr double kMeanDigitBits = 32;
/// By how much a level's primes may exceed the scale. The square of a value in [0, 1] has twice the scale
/// that its radius would need, so without this a chain of squares takes further levels to bring that down.
constexpr std::array<int, 3> kExcessBits{0, 1, 4};
constexpr std::array<std::size_t, 10> kSpecialCounts{1, 2, 3, 4, 6, 8, 12, 16, 24, 32};

/// An approximate basis for the scale, above the primes of the last level.
void choose_chain(CryptoParameters& crypto, int excess_bits, Word step) {
  crypto.level_primes = divide_rounding_up(crypto.scale_bits + excess_bits, kFullBits);
  const auto target = static_cast<Word>(
      std::exp2((crypto.scale_bits + excess_bits) / static_cast<double>(crypto.level_primes)));
  const std::vector<Word> levels =
      rns::primes_near(target - 1, step, crypto.depth * crypto.level_primes, ~Word{0});
  const auto limbs = static_cast<int>(divide_rounding_up(crypto.scale_bits + kLeastHeadroom, kFullBits));
  const double bits = std::min<double>(
      crypto.scale_bits + (crypto.depth > 0 ? kAmpleHeadroom : kLeastHeadroom), limbs * kFullBits - 0.01);
  crypto.moduli = search::chain_of(bits, step, rns::odd_basis(levels)).values();
  crypto.moduli.insert(crypto.moduli.end(), levels.rbegin(), levels.rend());
}

std::size_t widest_row(const Basis& chain, double most_bits) {
  std::size_t primes = chain.size();
  const auto is_too_wide = [&] {
    for (std::size_t first = 0; first < chain.size(); first += primes)
      if (chain.slice(first, primes).log2() > most_bits) return true;
    return false;
  };
  while (primes > 1 && is_too_wide()) --primes;
  // As many rows, but more even.
  return divide_rounding_up(chain.size(), divide_rounding_up(chain.size(), primes));
}

/// The scale and the levels that it has found so far are where the next trial starts.
class RingSearch {
 public:
  RingSearch(const search::Workload& workload, const search::Request& request, const ring::RingShape& shape,
             int excess_bits)
      : workload_(workload),
        excess_bits_(excess_bits),
        request_(request),
        spec_(workload.spec),
        blank_{.shape = shape,
               .slots = shape.dimension / 2,
               .depth = spec_.crypto.depth,
               .scheme = std::string(kName)} {
    spec_.crypto.cyclotomic_index = shape.index;
    spec_.crypto.scale_bits = kLeastScaleBits;
  }

  std::vector<search::Trial> run() && {
    if (blank_.slots < request_.slots) return {lost(Verdict::too_few_slots)};
    if (request_.secret.weight > max_secret_weight(blank_.shape.dimension))
      return {lost(Verdict::secret_too_heavy)};
    blank_.limit_bits = search::secure_log2_modulus(request_, blank_.shape.dimension);
    if (!spec_.keys.product_key && !workload_.rotates) return {fit(0)};
    std::vector<search::Trial> trials;
    for (const std::size_t special : kSpecialCounts) {
      trials.push_back(fit(special));
      if (!trials.back().choice || trials.size() > search::find_fastest(trials).value() + 2) break;
    }
    return trials;
  }

 private:
  [[nodiscard]] search::Trial lost(Verdict verdict, double needed_bits = 0) const {
    search::Trial trial = blank_;
    trial.verdict = verdict;
    trial.needed_bits = needed_bits;
    return trial;
  }

  search::Trial fit(std::size_t special_count) {
    const Word step = blank_.shape.prime_step;
    int& scale_bits = spec_.crypto.scale_bits;
    blank_.special_primes = special_count;
    for (;;) {
      blank_.depth = spec_.crypto.depth;
      const double least_bits = scale_bits * static_cast<double>(spec_.crypto.depth + 1);
      if (least_bits > blank_.limit_bits) return lost(Verdict::insecure, least_bits);
      if ((spec_.crypto.depth + 1) * divide_rounding_up(scale_bits + excess_bits_, kFullBits) +
              special_count >=
          kMaxKeyPrimes)
        return lost(Verdict::too_many_primes, least_bits);
      choose_chain(spec_.crypto, excess_bits_, step);
      const Basis chain = rns::odd_basis(spec_.crypto.moduli);
      const std::optional<Basis> special =
          search::special_primes(special_count, blank_.limit_bits - chain.log2(), step, chain);
      if (!special || chain.log2() > blank_.limit_bits)
        return lost(Verdict::insecure, std::max(chain.log2(), blank_.limit_bits));
      spec_.crypto.special_moduli = special->values();
      spec_.keys.key_row_primes = widest_row(
          chain, special->log2() + scale_bits - (workload_.rotates ? kMeanDigitBits : kProductDigitBits));
      try {
        search::Choice choice = assess(workload_, request_, spec_);
        if (choice.surplus_bits >= kMarginBits) return secured(std::move(choice));
        if (scale_bits == kMaxScaleBits) return lost(Verdict::imprecise);
        // Far from enough, errors multiply one another and overstate what is missing.
        const double missing = std::clamp(kMarginBits - choice.surplus_bits, 1.0, 6.0);
        scale_bits = std::min(scale_bits + static_cast<int>(missing), kMaxScaleBits);
        // Weights that were too coarse may have taken levels.
        spec_.crypto.depth = workload_.spec.crypto.depth;
      } catch (const TooDeep&) {
        ++spec_.crypto.depth;
      }
    }
  }

  /// An estimate moves in steps, so it may dip below the limit.
  [[nodiscard]] search::Trial secured(search::Choice choice) const {
    const bool is_secure =
        security::security_bits(choice.parameters.problem(), request_.model) >= request_.security_bits;
    search::Trial trial =
        lost(is_secure ? Verdict::works : Verdict::insecure, choice.parameters.log2_key_modulus());
    if (is_secure) trial.choice = std::move(choice);
    return trial;
  }

  const search::Workload& workload_;
  int excess_bits_;
  const search::Request& request_;
  ParameterSpec spec_;
  search::Trial blank_;
};

search::Trial try_preset(const search::Workload& workload, const search::Request& request,
                         const ParameterSpec& preset) {
  ParameterSpec spec = workload.spec;
  spec.crypto = preset.crypto;
  spec.keys.key_row_primes = preset.keys.key_row_primes;
  const Parameters parameters = schemes::check(preset, "--preset");
  search::Trial trial{.verdict = Verdict::too_shallow,
                      .shape = parameters.shape(),
                      .slots = parameters.slots(),
                      .special_primes = spec.crypto.special_moduli.size(),
                      .depth = spec.crypto.depth,
                      .needed_bits = parameters.log2_key_modulus(),
                      .scheme = std::string(kName)};
  try {
    search::Choice choice = assess(workload, request, spec);
    trial.verdict = choice.surplus_bits >= 0 ? Verdict::works : Verdict::imprecise;
    if (choice.surplus_bits >= 0) trial.choice = std::move(choice);
    return trial;
  } catch (const TooDeep&) {
    return trial;
  }
}

/// Throws language::OutOfReach if none works.
std::vector<search::Trial> search_rings(const search::Request& request) {
  const search::Workload workload = workload_for(request);
  std::vector<search::Trial> trials;
  if (request.preset) trials.push_back(try_preset(workload, request, *request.preset));
  for (const ring::RingShape& shape : ring::rings_for(0)) {
    if (request.preset || !request.allows(shape)) continue;
    const std::optional<std::size_t> before = search::find_fastest(trials);
    for (const int excess_bits : std::span(kExcessBits).subspan(request.circuits.empty() ? 1 : 0)) {
      std::ranges::move(RingSearch(workload, request, shape, excess_bits).run(), std::back_inserter(trials));
      if (request.circuits.empty() || trials.back().depth == workload.spec.crypto.depth) break;
    }
    if (before && search::find_fastest(trials) == before) break;
  }
  if (trials.empty())
    throw Error(ExitCode::bad_input,
                fmt::format("there is no ring for {}",
                            request.ring_dimension.value_or(request.cyclotomic_index.value_or(0))),
                describe_rings(0));
  if (search::find_fastest(trials)) return trials;
  throw language::OutOfReach(
      ExitCode::bad_input,
      fmt::format(
          "{} {}",
          request.preset ? "the preset" : fmt::format("ring dimension {}", trials.back().shape.dimension),
          search::describe_failure(trials.back(), request)));
}

std::optional<int> reachable_precision(search::Request request) {
  std::optional<int> working;
  for (int untried = 0, failing = request.precision.bits.value_or(kDefaultPrecision); untried < failing;) {
    const int bits = request.precision.bits.emplace((untried + failing) / 2);
    try {
      static_cast<void>(search_rings(request));
      untried = working.emplace(bits) + 1;
    } catch (const language::OutOfReach&) {
      failing = bits;
    }
  }
  return working;
}

bool works_unshared(search::Request request) {
  return std::exchange(request.precision.for_sharing, false) &&
         succeeds([&] { return search_rings(request); });
}

}  // namespace

std::vector<search::Trial> run_trials(const search::Request& request) {
  if (const auto problem = problem_with_sigma(request.sigma))
    throw Error(ExitCode::bad_input, "--sigma: " + *problem);
  try {
    return search_rings(request);
  } catch (const language::OutOfReach& failure) {
    const std::optional<int> reachable = reachable_precision(request);
    std::string other =
        failure.hint().empty() ? "ask for less depth, fewer rows or narrower ranges" : failure.hint();
    if (works_unshared(request))
      other += "; --no-sharing reaches it, for results that no one sees who has seen a ciphertext";
    throw Error(
        ExitCode::bad_input,
        fmt::format("no parameters reach {}: {}",
                    request.precision.bits ? fmt::format("a precision of {} bits", *request.precision.bits)
                                           : "the default precision",
                    failure.what()),
        reachable ? fmt::format("the nearest that works is --precision {}; or else {}", *reachable, other)
                  : other);
  }
}

}  // namespace hetool::ckks
