#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "base/parallel.h"
#include "drivers/exact/search/search_space.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "schemes/exact/methods.h"
#include "schemes/exact/noise_model.h"
#include "schemes/exact/parameters.h"
#include "search/primes.h"

namespace hetool::exact {
namespace {

using rns::Basis;
using Verdict = search::Trial::Verdict;

/// Aimed at above the budget, so that the first plan usually meets it.
constexpr double kSlackBits = 1;
/// A careful plan may do without this much, and so without a whole limb.
constexpr double kRecoverableBits = 6;
constexpr std::array<std::size_t, 9> kSpecialCounts{1, 2, 3, 4, 6, 8, 12, 16, 24};
/// Under HPR: the most primes in a digit, and the widest that leaves room to look for primes upwards.
constexpr std::size_t kMostDigitPrimes = 4;
constexpr double kWidestBits = kernels::kMaxPrimeBits - 0.05;

/// Whether two trials differ only in the sizes of their primes.
bool same_limbs(const search::Trial& a, const search::Trial& b) {
  return a.choice && b.choice && a.special_primes == b.special_primes &&
         context_of(a.choice->parameters).row_ends() == context_of(b.choice->parameters).row_ends();
}

/// For the ring, the plaintext moduli and the limit that a blank trial has.
class ModulusSearch {
 public:
  ModulusSearch(const SearchSpace& space, search::Trial blank)
      : space_(space),
        blank_(std::move(blank)),
        step_(key_prime_step(space.variant(), blank_.shape)),
        taken_(rns::odd_basis(blank_.plain_moduli)),
        constants_{.shape = blank_.shape,
                   .plain_moduli = blank_.plain_moduli,
                   .secret = space.request().secret,
                   .sigma = space.request().sigma},
        least_bits_(space.budget_bits() +
                    static_cast<double>(blank_.depth) * least_product_bits(constants_)) {}

  [[nodiscard]] std::vector<search::Trial> run(Thoroughness thoroughness) const {
    if (const std::optional<search::Trial> loss = blank_.ruled_out(space_.request())) return {*loss};
    const bool has_digits = space_.variant() == Variant::hpr;
    // Most rings are ruled out without a plan.
    const std::size_t least_special = space_.needs_special_prime() && !has_digits ? 1 : 0;
    if (least_bits_ > std::min(blank_.limit_bits, kMostChainBits))
      return {too_large(least_bits_, least_special)};

    if (has_digits) return search_digits();

    const double needed_bits = measure_need(least_special);
    std::vector<search::Trial> trials{fit(needed_bits, least_special)};
    if (!trials[0].choice) squeeze(trials[0], least_special);
    if (thoroughness == Thoroughness::first || least_special == 0 || !trials[0].choice) return trials;
    widen_digits(trials, needed_bits);
    refine(trials, needed_bits);
    return trials;
  }

 private:
  static constexpr double kMostChainBits = (kMaxKeyPrimes - 1) * search::kFullBits;

  [[nodiscard]] search::Trial too_large(double chain_bits, std::size_t special) const {
    const double special_bits = special == 0 ? 0
                                             : static_cast<double>(special - 1) * search::kFullBits +
                                                   search::least_prime_bits(step_, taken_);
    search::Trial trial =
        blank_.lost(blank_.limit_bits < kMostChainBits ? Verdict::insecure : Verdict::too_many_primes,
                    std::max(chain_bits + special_bits, std::min(blank_.limit_bits, kMostChainBits)));
    trial.special_primes = special;
    return trial;
  }

  /// Noise scales with 1 / Q, so one plan on ample moduli tells how large Q has to be.
  [[nodiscard]] double measure_need(std::size_t special) const {
    for (double bits = 1.25 * least_bits_ + 3 * search::kFullBits;; bits *= 2) {
      const Basis ample = search::chain_of(std::min(bits, kMostChainBits), step_, taken_);
      const Basis beside =
          search::special_primes(special, search::kFullBits, step_, taken_.followed_by(ample)).value();
      const double budget = assess_primes(ample, beside, 1).surplus_bits + space_.budget_bits();
      // Past the threshold a bound grows without meaning, so it only shows that these moduli are too few.
      if (budget > 0 || bits >= kMostChainBits)
        return ample.log2() + space_.budget_bits() + kSlackBits - std::max(budget, 0.0);
    }
  }

  /// For a trial that misses narrowly: the longest chain that leaves room for the smallest special prime.
  void squeeze(search::Trial& trial, std::size_t special) const {
    if (trial.verdict != Verdict::insecure || trial.needed_bits > blank_.limit_bits + kRecoverableBits)
      return;
    const double special_bits = special == 0 ? 0 : search::least_prime_bits(step_, taken_);
    // Small primes are sparse, so a chain may come out longer than was asked.
    for (const double margin : {0.02, 0.5}) {
      search::Trial squeezed = fit(blank_.limit_bits - special_bits - margin, special);
      if (!squeezed.choice) continue;
      trial = std::move(squeezed);
      return;
    }
  }

  /// More special primes allow larger digits, and so fewer; but each digit costs more. The time has one
  /// minimum.
  void widen_digits(std::vector<search::Trial>& trials, double chain_bits) const {
    for (const std::size_t special : std::span(kSpecialCounts).subspan(1)) {
      trials.push_back(fit(chain_bits, special));
      // Where the limit leaves no room for full special primes, smaller ones suit rows of smaller primes.
      if (const double bits = chain_bits + static_cast<double>(special) * search::kFullBits;
          bits > blank_.limit_bits && bits < blank_.limit_bits + search::kFullBits)
        if (search::Trial even = fit(chain_bits, special, special, search::even_chain_of);
            search::find_fastest({trials.back(), even}) == 1)
          trials.back() = std::move(even);
      if (search::find_fastest(trials) != trials.size() - 1) break;
    }
  }

  /// The neighbours of the best so far: smaller rows, which leave more choice of digits, and a limb less.
  void refine(std::vector<search::Trial>& trials, double chain_bits) const {
    const search::Trial best = trials[search::find_fastest(trials).value()];
    std::vector<std::pair<double, std::optional<std::size_t>>> neighbours;
    const double whole_limbs = std::floor(chain_bits / search::kFullBits) * search::kFullBits;
    const bool nearly_whole = whole_limbs > 0 && chain_bits - whole_limbs < kRecoverableBits;
    if (nearly_whole) neighbours.emplace_back(whole_limbs, std::nullopt);
    if (best.choice && best.choice->parameters.spec().keys.key_row_primes > 1)
      neighbours.emplace_back(nearly_whole ? whole_limbs : chain_bits,
                              best.choice->parameters.spec().keys.key_row_primes / 2);

    std::vector<std::optional<search::Trial>> results(neighbours.size());
    parallel_for(neighbours.size(), [&](std::size_t i) {
      results[i] = fit(neighbours[i].first, best.special_primes, neighbours[i].second);
    });
    for (std::optional<search::Trial>& result : results)
      if (result && result->choice && std::ranges::none_of(trials, [&](const search::Trial& earlier) {
            return same_limbs(earlier, *result);
          }))
        trials.push_back(std::move(*result));
  }

  /// Grows the chain until the result decrypts, for as long as the special primes fit beside it.
  [[nodiscard]] search::Trial fit(double chain_bits, std::size_t special_count,
                                  std::optional<std::size_t> row_primes = {},
                                  decltype(&search::chain_of) make_chain = search::chain_of) const {
    // Below the lower bound, parameters would not even be valid for their depth.
    chain_bits = std::max(chain_bits, least_bits_);
    while (chain_bits <= std::min(blank_.limit_bits, kMostChainBits)) {
      const Basis chain = make_chain(chain_bits, step_, taken_);
      const std::optional<Basis> special = search::special_primes(
          special_count, blank_.limit_bits - chain.log2(), step_, taken_.followed_by(chain));
      chain_bits = std::max(chain_bits, chain.log2());
      if (!special || chain_bits > blank_.limit_bits) break;
      if (chain.size() + special_count > kMaxKeyPrimes) {
        search::Trial trial = too_large(chain_bits, special_count);
        trial.verdict = Verdict::too_many_primes;
        return trial;
      }
      // A row larger than the special modulus would add more noise than a product does.
      const auto fitting_row =
          static_cast<std::size_t>(std::max(1.0, special->log2() / search::kFullBits + 0.1));
      search::Choice choice =
          assess_primes(chain, *special, row_primes.value_or(std::min(fitting_row, chain.size())));
      if (choice.surplus_bits >= 0) {
        search::Trial trial = blank_.won(std::move(choice));
        trial.special_primes = special_count;
        return trial;
      }
      chain_bits += std::min(kSlackBits - choice.surplus_bits, search::kFullBits);
    }
    return too_large(chain_bits, special_count);
  }

  [[nodiscard]] search::Choice assess_primes(const Basis& chain, const Basis& special,
                                             std::size_t row_primes) const {
    ParameterSpec spec = space_.spec_for(blank_);
    spec.crypto.moduli = chain.values();
    spec.crypto.special_moduli = special.values();
    spec.keys.key_row_primes = row_primes;
    return space_.assess(std::move(spec));
  }

  /// Under HPR, a trial for each count of primes in a digit.
  [[nodiscard]] std::vector<search::Trial> search_digits() const {
    const double least = least_digit_bits(constants_);
    std::vector<search::Trial> trials;
    for (auto primes = static_cast<std::size_t>(std::ceil(least / kWidestBits)); primes <= kMostDigitPrimes;
         ++primes)
      trials.push_back(fit_digits(primes, least));
    return trials;
  }

  /// Grows Q until the result decrypts. All its primes have one size.
  [[nodiscard]] search::Trial fit_digits(std::size_t primes, double least_digit) const {
    ParameterSpec spec = space_.spec_for(blank_);
    const auto count = static_cast<double>(primes);
    for (double bits = least_bits_;;) {
      const double digits = std::ceil(bits / (count * kWidestBits));
      const double prime_bits = std::max(bits / digits, least_digit) / count;
      if (digits * count > kMaxKeyPrimes)
        return blank_.lost(Verdict::too_many_primes, digits * count * prime_bits);

      const auto lowest = static_cast<Word>(std::exp2(prime_bits));
      Basis digit;
      while (digit.size() < primes)
        digit = digit.followed_by(
            Basis({rns::prime_from(lowest, blank_.shape.prime_step, taken_.followed_by(digit)).value()}));
      bits = digits * digit.log2();
      if (bits > blank_.limit_bits) return blank_.lost(Verdict::insecure, bits);

      spec.crypto.moduli = digit.values();
      spec.crypto.digits = static_cast<std::size_t>(digits);
      search::Choice choice = space_.assess(spec);
      if (choice.surplus_bits >= 0) return blank_.won(std::move(choice));
      bits += std::min(1 - choice.surplus_bits, kWidestBits);
    }
  }

  const SearchSpace& space_;
  search::Trial blank_;
  Word step_;
  Basis taken_;
  Constants constants_;
  /// A lower bound on the chain that needs no plan.
  double least_bits_;
};

}  // namespace

std::vector<search::Trial> SearchSpace::search_ring(const ring::RingShape& shape, double limit_bits,
                                                    Thoroughness thoroughness) const {
  for (;;) {
    std::vector<search::Trial> trials;
    for (const std::vector<Word>& plain_moduli : plaintext_choices(shape)) {
      const search::Trial blank{.shape = shape,
                                .plain_moduli = plain_moduli,
                                .slots = ring::slot_count(shape, plain_moduli[0]) / packed_bits(),
                                .depth = workload().spec.crypto.depth,
                                .limit_bits = limit_bits,
                                .scheme = std::string(scheme_name(variant()))};
      std::ranges::move(ModulusSearch(*this, blank).run(thoroughness), std::back_inserter(trials));
    }
    const std::optional<std::size_t> fastest = search::find_fastest(trials);
    if (!fastest || search::is_secure(trials[*fastest].choice.value(), request())) return trials;
    limit_bits = trials[*fastest].needed_bits - std::max(0.5, trials[*fastest].needed_bits / 1000);
  }
}

}  // namespace hetool::exact
