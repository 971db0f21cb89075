#include "drivers/ckks/search/search.h"

#include <fmt/format.h>

#include <cmath>

#include "drivers/ckks/search/assessment.h"
#include "drivers/exact/search/refusal.h"
#include "drivers/exact/search/ring_search.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "search/primes.h"

namespace hetool::plan::reals {
namespace {

using rns::Basis;
using Verdict = Trial::Verdict;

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
void choose_chain(ParameterSpec& spec, int excess_bits, Word step) {
  RealSpec& reals = spec.reals.value();
  reals.level_primes = divide_rounding_up(reals.scale_bits + excess_bits, kFullBits);
  const auto target = static_cast<Word>(
      std::exp2((reals.scale_bits + excess_bits) / static_cast<double>(reals.level_primes)));
  const std::vector<Word> levels =
      rns::primes_near(target - 1, step, spec.depth * reals.level_primes, ~Word{0});
  const auto limbs = static_cast<int>(divide_rounding_up(reals.scale_bits + kLeastHeadroom, kFullBits));
  const double bits = std::min<double>(reals.scale_bits + (spec.depth > 0 ? kAmpleHeadroom : kLeastHeadroom),
                                       limbs * kFullBits - 0.01);
  spec.moduli = chain_of(bits, step, rns::odd_basis(levels)).values();
  spec.moduli.insert(spec.moduli.end(), levels.rbegin(), levels.rend());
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
  RingSearch(const Work& work, const Request& request, const ring::RingShape& shape, int excess_bits)
      : work_(work),
        excess_bits_(excess_bits),
        request_(request),
        spec_(work.purpose),
        blank_{.shape = shape, .slots = shape.dimension / 2, .depth = spec_.depth} {
    spec_.cyclotomic_index = shape.index;
    spec_.reals.value().scale_bits = kLeastScaleBits;
  }

  std::vector<Trial> run() && {
    if (blank_.slots < request_.slots) return {lost(Verdict::too_few_slots)};
    if (request_.secret.weight > max_secret_weight(blank_.shape.dimension))
      return {lost(Verdict::secret_too_heavy)};
    blank_.limit_bits = secure_log2_modulus(request_, blank_.shape.dimension);
    if (!spec_.reals.value().product_key && !work_.has_means) return {fit(0)};
    std::vector<Trial> trials;
    for (const std::size_t special : kSpecialCounts) {
      trials.push_back(fit(special));
      if (!trials.back().choice || trials.size() > find_fastest(trials).value() + 2) break;
    }
    return trials;
  }

 private:
  [[nodiscard]] Trial lost(Verdict verdict, double needed_bits = 0) const {
    Trial trial = blank_;
    trial.verdict = verdict;
    trial.needed_bits = needed_bits;
    return trial;
  }

  Trial fit(std::size_t special_count) {
    const Word step = blank_.shape.prime_step;
    int& scale_bits = spec_.reals.value().scale_bits;
    blank_.special_primes = special_count;
    for (;;) {
      blank_.depth = spec_.depth;
      const double least_bits = scale_bits * static_cast<double>(spec_.depth + 1);
      if (least_bits > blank_.limit_bits) return lost(Verdict::insecure, least_bits);
      if ((spec_.depth + 1) * divide_rounding_up(scale_bits + excess_bits_, kFullBits) + special_count >=
          kMaxKeyPrimes)
        return lost(Verdict::too_many_primes, least_bits);
      choose_chain(spec_, excess_bits_, step);
      const Basis chain = rns::odd_basis(spec_.moduli);
      const std::optional<Basis> special =
          special_primes(special_count, blank_.limit_bits - chain.log2(), step, chain);
      if (!special || chain.log2() > blank_.limit_bits)
        return lost(Verdict::insecure, std::max(chain.log2(), blank_.limit_bits));
      spec_.special_moduli = special->values();
      spec_.key_row_primes = widest_row(
          chain, special->log2() + scale_bits - (work_.has_means ? kMeanDigitBits : kProductDigitBits));
      try {
        Choice choice = assess(work_, request_, spec_);
        if (choice.surplus_bits >= kMarginBits) return secured(std::move(choice));
        if (scale_bits == ckks::kMaxScaleBits) return lost(Verdict::imprecise);
        // Far from enough, errors multiply one another and overstate what is missing.
        const double missing = std::clamp(kMarginBits - choice.surplus_bits, 1.0, 6.0);
        scale_bits = std::min(scale_bits + static_cast<int>(missing), ckks::kMaxScaleBits);
        // Weights that were too coarse may have taken levels.
        spec_.depth = work_.purpose.depth;
      } catch (const TooDeep&) {
        ++spec_.depth;
      }
    }
  }

  /// An estimate moves in steps, so it may dip below the limit.
  [[nodiscard]] Trial secured(Choice choice) const {
    const bool is_secure =
        security::security_bits(choice.parameters.problem(), request_.model) >= request_.security_bits;
    Trial trial = lost(is_secure ? Verdict::works : Verdict::insecure, choice.parameters.log2_key_modulus());
    if (is_secure) trial.choice = std::move(choice);
    return trial;
  }

  const Work& work_;
  int excess_bits_;
  const Request& request_;
  ParameterSpec spec_;
  Trial blank_;
};

Trial try_preset(const Work& work, const Request& request, const ParameterSpec& preset) {
  ParameterSpec spec = preset;
  spec.circuits = work.purpose.circuits;
  spec.settings = work.purpose.settings;
  spec.inputs = work.purpose.inputs;
  spec.first_row_padding = work.purpose.first_row_padding;
  spec.no_sharing = work.purpose.no_sharing;
  RealSpec& reals = spec.reals.value();
  reals.precision = request.precision;
  reals.product_key = work.purpose.reals.value().product_key;
  reals.function_bits = work.purpose.reals.value().function_bits;
  const Parameters parameters(preset, "--preset");
  Trial trial{Verdict::too_shallow,         parameters.shape(),         {},
              parameters.slots(),           spec.special_moduli.size(), spec.depth,
              parameters.log2_key_modulus()};
  try {
    Choice choice = assess(work, request, spec);
    trial.verdict = choice.surplus_bits >= 0 ? Verdict::works : Verdict::imprecise;
    if (choice.surplus_bits >= 0) trial.choice = std::move(choice);
    return trial;
  } catch (const TooDeep&) {
    return trial;
  }
}

/// Throws real::OutOfReach if none works.
std::vector<Trial> search(const Request& request) {
  const Work work = work_for(request);
  std::vector<Trial> trials;
  if (request.preset) trials.push_back(try_preset(work, request, *request.preset));
  for (const ring::RingShape& shape : ring::rings_for(0)) {
    if (request.preset || !request.allows(shape)) continue;
    const std::optional<std::size_t> before = find_fastest(trials);
    for (const int excess_bits : std::span(kExcessBits).subspan(work.is_general ? 1 : 0)) {
      std::ranges::move(RingSearch(work, request, shape, excess_bits).run(), std::back_inserter(trials));
      if (work.is_general || trials.back().depth == work.purpose.depth) break;
    }
    if (before && find_fastest(trials) == before) break;
  }
  if (trials.empty())
    throw Error(ExitCode::bad_input,
                fmt::format("there is no ring for {}",
                            request.ring_dimension.value_or(request.cyclotomic_index.value_or(0))),
                describe_rings(0));
  if (find_fastest(trials)) return trials;
  throw real::OutOfReach(
      ExitCode::bad_input,
      fmt::format(
          "{} {}",
          request.preset ? "the preset" : fmt::format("ring dimension {}", trials.back().shape.dimension),
          describe_failure(trials.back(), request)));
}

std::optional<int> reachable_precision(Request request) {
  std::optional<int> working;
  for (int untried = 0, failing = request.precision.bits.value_or(kDefaultPrecision); untried < failing;) {
    const int bits = request.precision.bits.emplace((untried + failing) / 2);
    try {
      static_cast<void>(search(request));
      untried = working.emplace(bits) + 1;
    } catch (const real::OutOfReach&) {
      failing = bits;
    }
  }
  return working;
}

bool works_unshared(Request request) {
  return std::exchange(request.precision.for_sharing, false) && succeeds([&] { return search(request); });
}

}  // namespace

std::vector<Trial> run_trials(const Request& request) {
  if (const auto problem = problem_with_sigma(request.sigma))
    throw Error(ExitCode::bad_input, "--sigma: " + *problem);
  try {
    return search(request);
  } catch (const real::OutOfReach& failure) {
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

}  // namespace hetool::plan::reals
