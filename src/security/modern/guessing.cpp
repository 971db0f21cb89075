#include "security/modern/guessing.h"

#include "security/modern/search.h"

namespace hetool::security::modern {
namespace {

using Kind = SecretDistribution::Kind;

constexpr double kNegligible = 1e-7;

/// The sum of the terms in `range` over the one at `peak`, which is the largest or next to it.
/// `ratio(k)` is term k + 1 over term k.
template <class Ratio>
double sum_around(Range range, Count peak, const Ratio& ratio) {
  double sum = 1;
  double term = 1;
  for (Count k = peak; k < range.high && term > kNegligible; ++k) {
    term *= ratio(k);
    sum += term;
  }
  term = 1;
  for (Count k = peak; k > range.low && term > kNegligible; --k) {
    term /= ratio(k - 1);
    sum += term;
  }
  return sum;
}

Count expected_weight(const Problem& problem) {
  if (problem.secret.kind == Kind::sparse) return static_cast<Count>(problem.secret.weight);
  const double density = problem.secret.kind == Kind::binary ? 1.0 / 2 : 2.0 / 3;
  return std::llround(density * static_cast<double>(problem.dimension));
}

}  // namespace

SmallSecret::SmallSecret(const Problem& problem)
    : dimension_(static_cast<Count>(problem.dimension)),
      weight_(expected_weight(problem)),
      nonzero_values_(problem.secret.kind == Kind::binary ? 1 : 2),
      ln_supports_(ln_binomial(dimension_, weight_)) {}

Guesses SmallSecret::guesses(Count coordinates, Count max_weight) const {
  const Range weights{0, max_weight};
  const Count commonest =
      weights.clamp(round_up(real(coordinates) * nonzero_values_ / (nonzero_values_ + 1)));
  const double ln_count = ln_binomial(coordinates, commonest) + real(commonest) * std::log(nonzero_values_) +
                          std::log(sum_around(weights, commonest, [&](Count k) {
                            return nonzero_values_ * real(coordinates - k) / real(k + 1);
                          }));

  // The weight that falls into the guessed coordinates is hypergeometric.
  const Count rest = dimension_ - coordinates;
  const Range possible{std::max<Count>(weight_ - rest, 0), max_weight};
  const Count likeliest = possible.clamp(coordinates * weight_ / dimension_);
  const double ln_hits =
      ln_binomial(coordinates, likeliest) + ln_binomial(rest, weight_ - likeliest) +
      std::log(sum_around(possible, likeliest, [&](Count k) {
        return real((coordinates - k) * (weight_ - k)) / real((k + 1) * (rest - weight_ + k + 1));
      }));
  return {ln_count / kLn2, std::min(ln_hits - ln_supports_, 0.0)};
}

double secret_entropy(const Problem& problem) {
  const auto dimension = static_cast<Count>(problem.dimension);
  if (problem.secret.kind == Kind::sparse) {
    const Count weight = expected_weight(problem);
    return ln_binomial(dimension, weight) / kLn2 + real(weight);
  }
  if (problem.secret.kind == Kind::gaussian)
    return real(dimension) * std::max(std::log2(problem.sigma * std::sqrt(kTwoPiE)), 0.0);
  return real(dimension) * std::log2(problem.secret.kind == Kind::binary ? 2.0 : 3.0);
}

}  // namespace hetool::security::modern
