#include "drivers/ckks/lower/absolute_value.h"

#include <fmt/format.h>

#include <tuple>

#include "base/cache.h"

namespace hetool::ckks {
namespace {

constexpr std::size_t kMaxKinkDegree = 8191;
/// The sizes of so many times as many coefficients are added up one by one.
constexpr std::size_t kTailLength = 8;

/// Of |x - kink| on [-1, 1]. Its slope varies by 2, so coefficient k is at most 4 / (pi k (k - 1)) (Trefethen
/// 2013, theorem 7.1), and those after the first K add up to at most 4 / (pi K).
Approximation series_of(const Real& kink, std::size_t degree) {
  const Real pi = Real::pi();
  const Real angle = kink.apply(mpfr_acos);
  // These are sin((k - 1) angle) and sin(k angle).
  Real before = angle.apply(mpfr_sin);
  Real sine = 2 * kink * before;
  const std::size_t last = kTailLength * (degree + 1);
  Approximation series{{2 / pi * (before - kink * angle) + kink, 2 / pi * (angle - kink * before) - 1},
                       4 / (pi * last)};
  for (std::size_t k = 2; k <= last; ++k) {
    const Real after = 2 * kink * sine - before;
    const Real coefficient = 2 / pi * (after / (k + 1) + before / (k - 1) - 2 * kink * sine / k);
    // With the kink in the middle, the odd ones are only traces of roundings.
    const bool is_kept = k <= degree && abs(coefficient) > 0x1p-100;
    if (k <= degree) series.coefficients.push_back(is_kept ? coefficient : 0);
    if (!is_kept) series.error += abs(coefficient);
    before = std::exchange(sine, after);
  }
  if (abs(series.coefficients[1]) < 0x1p-100) series.error += abs(std::exchange(series.coefficients[1], 0));
  return series;
}

}  // namespace

Approximation approximate_absolute(const Interval& range, const std::optional<Real>& tolerance) {
  const Real radius = range.radius();
  if (range.lowest >= 0 || range.highest <= 0)
    return {{abs(range.centre()), range.lowest >= 0 ? radius : -radius}, 0};
  static const Cache<std::tuple<Real, std::size_t>, Approximation> known;
  const Real kink = -range.centre() / radius;
  for (std::size_t degree = tolerance ? 3 : kMaxDegree; degree <= kMaxKinkDegree; degree = 2 * degree + 1) {
    Approximation series = known.get({kink, degree}, [&] { return series_of(kink, degree); });
    series.error *= radius;
    if (tolerance && series.error > *tolerance) continue;
    for (Real& coefficient : series.coefficients) coefficient *= radius;
    return series;
  }
  throw language::OutOfReach(
      ExitCode::bad_input,
      fmt::format("abs, min or max on {} needs a polynomial of a degree above {}", range.to_string(),
                  kMaxKinkDegree),
      "narrow the ranges, or give the columns a type decimal[LOW,HIGH], on which these are exact");
}

}  // namespace hetool::ckks
