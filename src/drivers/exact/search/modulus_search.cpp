#include "drivers/exact/search/modulus_search.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/parallel.h"
#include "drivers/exact/search/assessment.h"
#include "drivers/exact/search/digit_search.h"
#include "params/validation.h"
#include "schemes/exact/methods.h"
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

/// Whether two trials differ only in the sizes of their primes.
bool same_limbs(const search::Trial& a, const search::Trial& b) {
  return a.choice && b.choice && a.special_primes == b.special_primes &&
         context_of(a.choice->parameters).row_ends() == context_of(b.choice->parameters).row_ends();
}

/// A lower bound that needs no plan.
double least_chain_bits(const SearchSpace& space, const search::Trial& trial) {
  const CryptoParameters purpose = space.spec_for(trial).crypto;
  const Constants constants{.shape = trial.shape,
                            .plain_moduli = trial.plain_moduli,
                            .secret = purpose.secret,
                            .sigma = purpose.sigma};
  return space.budget_bits() + static_cast<double>(purpose.depth) * least_product_bits(constants);
}

class ModulusSearch {
 public:
  ModulusSearch(const SearchSpace& space, search::Trial blank)
      : space_(space),
        blank_(std::move(blank)),
        step_(key_prime_step(space.variant(), blank_.shape)),
        taken_(rns::odd_basis(blank_.plain_moduli)),
        least_bits_(least_chain_bits(space, blank_)) {}

  [[nodiscard]] std::vector<search::Trial> run(Thoroughness thoroughness) const {
    const search::Request& request = space_.request();
    if (blank_.slots < request.slots) return {lost(Verdict::too_few_slots)};
    if (request.secret.weight > max_secret_weight(blank_.shape.dimension))
      return {lost(Verdict::secret_too_heavy)};

    const bool has_digits = space_.variant() == Variant::hpr;
    // Most rings are ruled out without a plan.
    const std::size_t least_special = space_.needs_special_prime() && !has_digits ? 1 : 0;
    if (least_bits_ > std::min(blank_.limit_bits, kMostChainBits))
      return {too_large(least_bits_, least_special)};

    if (has_digits) return search_digits(space_, blank_, least_bits_);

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

  [[nodiscard]] search::Trial lost(Verdict verdict) const {
    search::Trial trial = blank_;
    trial.verdict = verdict;
    return trial;
  }

  [[nodiscard]] search::Trial too_large(double chain_bits, std::size_t special) const {
    const double special_bits = special == 0 ? 0
                                             : static_cast<double>(special - 1) * search::kFullBits +
                                                   search::least_prime_bits(step_, taken_);
    search::Trial trial =
        lost(blank_.limit_bits < kMostChainBits ? Verdict::insecure : Verdict::too_many_primes);
    trial.special_primes = special;
    trial.needed_bits = std::max(chain_bits + special_bits, std::min(blank_.limit_bits, kMostChainBits));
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
                                  std::optional<std::size_t> row_primes = {}) const {
    // Below the lower bound, parameters would not even be valid for their depth.
    chain_bits = std::max(chain_bits, least_bits_);
    while (chain_bits <= std::min(blank_.limit_bits, kMostChainBits)) {
      const Basis chain = search::chain_of(chain_bits, step_, taken_);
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
        search::Trial trial = blank_;
        trial.special_primes = special_count;
        trial.needed_bits = choice.parameters.log2_key_modulus();
        trial.choice = std::move(choice);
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
    return assess(space_, std::move(spec));
  }

  const SearchSpace& space_;
  search::Trial blank_;
  Word step_;
  Basis taken_;
  double least_bits_;
};

}  // namespace

std::vector<search::Trial> search_moduli(const SearchSpace& space, const search::Trial& blank,
                                         Thoroughness thoroughness) {
  return ModulusSearch(space, blank).run(thoroughness);
}

}  // namespace hetool::exact
