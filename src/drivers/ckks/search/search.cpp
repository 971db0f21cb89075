#include "drivers/ckks/search/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "drivers/ckks/schedule/precision.h"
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
/// What the rows of a joint key have more of noise.
constexpr double kJointKeyBits = 14;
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

/// Plans a workload just as `eval` will, with the smallest keys for means that serve. The surplus is by how
/// many bits the scale could be smaller. It throws TooDeep if the parameters have too few levels.
search::Choice assess(const search::Workload& workload, const search::Request& request, ParameterSpec spec) {
  spec.keys.rotation_primes = workload.rotates ? spec.crypto.moduli.size() : 0;
  search::Assessment found = search::assess(workload, request, schemes::check(spec, "paramgen"));
  // Beside a deeper job, a mean would otherwise be taken at the top, and need keys for that.
  const std::size_t base = spec.crypto.moduli.size() - spec.crypto.depth * spec.crypto.level_primes;
  const bool may_lower =
      request.circuits.size() > 1 &&
      (request.are_independent || std::ranges::all_of(request.circuits, compile::statistics_of));
  for (std::size_t primes = base;
       may_lower && found.choice.surplus_bits >= kMarginBits && primes < found.rotation_primes;
       primes += spec.crypto.level_primes)
    try {
      ParameterSpec smaller = spec;
      smaller.keys.rotation_primes = primes;
      search::Assessment tried = search::assess(workload, request, schemes::check(smaller, "paramgen"));
      if (tried.choice.surplus_bits < kMarginBits) continue;
      found = std::move(tried);
      spec = std::move(smaller);
    } catch (const TooDeep&) {
      continue;
    }
  if (!request.circuits.empty() &&
      std::exchange(spec.keys.rotation_primes, found.rotation_primes) != found.rotation_primes)
    found = search::assess(workload, request, schemes::check(spec, "paramgen"));

  search::Choice choice = std::move(found.choice);
  choice.weakest = std::ranges::min(found.results, {}, [](const StoredColumn& column) {
    return std::pair(column.guard, column.limbs.size());
  });
  // An integer is encrypted whole only if that leaves it exact with room to spare.
  const Deviation fresh = fresh_estimate(context_of(choice.parameters), false).deviation;
  double widest = 0.5;
  for (const ColumnSpec& column : spec.schema.columns)
    if (column.type.is_integer() && column.type.bits <= kMaxIntegerBits)
      widest = std::max(widest, Interval::of(column.type).radius().to_double());
  choice.surplus_bits =
      std::min(choice.surplus_bits, std::log2(kIntegerError / 2 / wire_error(fresh, {-widest, widest})));
  if (!request.precision.for_sharing && !request.no_sharing)
    choice.warnings.emplace_back(
        "this preset has no room set aside for sharing, so decrypt may need --no-sharing");
  return choice;
}

/// Raises the scale and the levels of `spec` until they do, and leaves them for the next trial to start from.
search::Trial fit(const search::Workload& workload, const search::Request& request, ParameterSpec& spec,
                  search::Trial blank, int excess_bits, std::size_t special_count) {
  const Word step = blank.shape.prime_step;
  int& scale_bits = spec.crypto.scale_bits;
  blank.special_primes = special_count;
  for (;;) {
    blank.depth = spec.crypto.depth;
    const double least_bits = scale_bits * static_cast<double>(spec.crypto.depth + 1);
    if (least_bits > blank.limit_bits) return blank.lost(Verdict::insecure, least_bits);
    if ((spec.crypto.depth + 1) * divide_rounding_up(scale_bits + excess_bits, kFullBits) + special_count >=
        kMaxKeyPrimes)
      return blank.lost(Verdict::too_many_primes, least_bits);
    choose_chain(spec.crypto, excess_bits, step);
    const Basis chain = rns::odd_basis(spec.crypto.moduli);
    const std::optional<Basis> special =
        search::special_primes(special_count, blank.limit_bits - chain.log2(), step, chain);
    if (!special || chain.log2() > blank.limit_bits)
      return blank.lost(Verdict::insecure, std::max(chain.log2(), blank.limit_bits));
    spec.crypto.special_moduli = special->values();
    spec.keys.key_row_primes =
        widest_row(chain, special->log2() + scale_bits - (request.parties ? kJointKeyBits : 0) -
                              (workload.rotates ? kMeanDigitBits : kProductDigitBits));
    try {
      search::Choice choice = assess(workload, request, spec);
      if (choice.surplus_bits >= kMarginBits)
        return search::is_secure(choice, request)
                   ? blank.won(std::move(choice))
                   : blank.lost(Verdict::insecure, choice.parameters.log2_key_modulus());
      if (scale_bits == kMaxScaleBits) return blank.lost(Verdict::imprecise);
      // Far from enough, errors multiply one another and overstate what is missing.
      const double missing = std::clamp(kMarginBits - choice.surplus_bits, 1.0, 6.0);
      // The last scale before a level takes a further prime is always tried.
      const int fullest = (scale_bits + excess_bits + kFullBits) / kFullBits * kFullBits - excess_bits;
      scale_bits = std::min({scale_bits + static_cast<int>(missing), fullest, kMaxScaleBits});
      // Weights that were too coarse may have taken levels.
      spec.crypto.depth = workload.spec.crypto.depth;
    } catch (const TooDeep&) {
      ++spec.crypto.depth;
    }
  }
}

std::vector<search::Trial> search_ring(const search::Workload& workload, const search::Request& request,
                                       const ring::RingShape& shape, int excess_bits) {
  ParameterSpec spec = workload.spec;
  spec.crypto.cyclotomic_index = shape.index;
  spec.crypto.scale_bits = kLeastScaleBits;
  search::Trial blank{
      .shape = shape, .slots = shape.dimension / 2, .depth = spec.crypto.depth, .scheme = spec.crypto.scheme};
  if (const std::optional<search::Trial> loss = blank.ruled_out(request)) return {*loss};
  blank.limit_bits = search::secure_log2_modulus(request, shape.dimension);
  if (!spec.keys.product_key && !workload.rotates)
    return {fit(workload, request, spec, blank, excess_bits, 0)};
  std::vector<search::Trial> trials;
  for (const std::size_t special : kSpecialCounts) {
    trials.push_back(fit(workload, request, spec, blank, excess_bits, special));
    if (!trials.back().choice || trials.size() > search::find_fastest(trials).value() + 2) break;
  }
  return trials;
}

search::Trial try_preset(const search::Workload& workload, const search::Request& request,
                         const ParameterSpec& preset) {
  ParameterSpec spec = workload.spec;
  spec.crypto = preset.crypto;
  spec.keys.key_row_primes = preset.keys.key_row_primes;
  const search::Trial blank = search::Trial::of(schemes::check(preset, "--preset"));
  try {
    search::Choice choice = assess(workload, request, spec);
    return choice.surplus_bits >= 0 ? blank.won(std::move(choice)) : blank.lost(Verdict::imprecise);
  } catch (const TooDeep&) {
    return blank.lost(Verdict::too_shallow);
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
      std::ranges::move(search_ring(workload, request, shape, excess_bits), std::back_inserter(trials));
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

std::optional<std::size_t> reachable_precision(search::Request request) {
  const int asked = request.precision.bits.value_or(kDefaultPrecision);
  return search::largest_working(asked, [&request](std::size_t bits) {
    request.precision.bits = static_cast<int>(bits);
    try {
      return !search_rings(request).empty();
    } catch (const language::OutOfReach&) {
      return false;
    }
  });
}

}  // namespace

std::vector<search::Trial> run_trials(const search::Request& request) {
  if (const auto problem = problem_with_sigma(request.sigma))
    throw Error(ExitCode::bad_input, "--sigma: " + *problem);
  try {
    return search_rings(request);
  } catch (const language::OutOfReach& failure) {
    const std::optional<std::size_t> reachable = reachable_precision(request);
    std::string other =
        failure.hint().empty() ? "ask for less depth, fewer rows or narrower ranges" : failure.hint();
    search::Request unshared = request;
    unshared.no_sharing = true;
    if (!request.parties && std::exchange(unshared.precision.for_sharing, false) &&
        succeeds([&] { return search_rings(unshared); }))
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
