#include "drivers/ckks/lower/approximation.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/cache.h"
#include "drivers/ckks/lower/interpolation_bound.h"
#include "language/functions/table.h"

namespace hetool::ckks {
namespace {

constexpr std::size_t kFewestPoints = 32;
constexpr std::size_t kMostPoints = 8 * (kMaxDegree + 1);
/// Points are added until the interpolant takes only this share of the tolerance, so that it costs no degree.
constexpr double kInterpolationShare = 0x1p-10;
/// The most that arithmetic in 192 bits loses of all the coefficients together, as a share of the function's
/// size. The transform divides by cosines, which costs up to twice the bits of the count of points.
constexpr double kLostInRounding = 0x1p-150;

/// cos(pi (j + 1/2) / count) for each j.
const std::vector<Real>& chebyshev_points(std::size_t count) {
  static const Cache<std::size_t, std::vector<Real>> known;
  return known.get(count, [count] {
    std::vector<Real> points(count);
    for (std::size_t j = 0; j < count; ++j)
      points[j] = (Real::pi() * (2 * j + 1) / (2 * count)).apply(mpfr_cos);
    return points;
  });
}

/// Entry k is the sum of values[j] T_k(point j), by the fast cosine transform of Lee (1984).
std::vector<Real> cosine_transform(std::vector<Real> values) {
  const std::size_t half = values.size() / 2;
  if (half == 0) return values;
  const std::vector<Real>& points = chebyshev_points(values.size());
  std::vector<Real> even(half);
  std::vector<Real> odd(half);
  for (std::size_t j = 0; j < half; ++j) {
    even[j] = values[j] + values[2 * half - 1 - j];
    odd[j] = (values[j] - values[2 * half - 1 - j]) / (2 * points[j]);
  }
  even = cosine_transform(std::move(even));
  odd = cosine_transform(std::move(odd));
  odd.emplace_back();
  for (std::size_t k = 0; k < half; ++k) {
    values[2 * k] = even[k];
    values[2 * k + 1] = odd[k] + odd[k + 1];
  }
  return values;
}

/// The coefficients of the polynomial through so many Chebyshev points.
const std::vector<Real>& interpolant(language::RealFunction function, const Interval& range,
                                     std::size_t count) {
  static const Cache<std::tuple<language::RealFunction, Real, Real, std::size_t>, std::vector<Real>> known;
  return known.get({function, range.lowest, range.highest, count}, [&] {
    std::vector<Real> values = chebyshev_points(count);
    for (Real& value : values)
      value = language::apply(function, range.centre() + range.radius() * value) * 2 / count;
    values = cosine_transform(std::move(values));
    values[0] *= 0.5;
    return values;
  });
}

/// Drops the last coefficients while their sizes fit into the tolerance, since no T_k exceeds 1.
Approximation truncated(Approximation series, const Real& tolerance) {
  std::vector<Real>& coefficients = series.coefficients;
  for (; coefficients.size() > 1 && series.error + abs(coefficients.back()) <= tolerance;
       coefficients.pop_back())
    series.error += abs(coefficients.back());
  // An odd function has only traces of the even ones.
  for (Real& coefficient : coefficients)
    if (abs(coefficient) < tolerance * 0x1p-30) series.error += abs(std::exchange(coefficient, 0));
  return series;
}

}  // namespace

Approximation approximate(language::RealFunction function, const Interval& range, Real tolerance) {
  const Interval values = language::image(function, range);
  // The rounding of its argument can move a wave, or a logarithm near 1, by more than its own size would.
  const bool is_wave = function == language::RealFunction::sin || function == language::RealFunction::cos;
  const Real rounding =
      std::max<Real>(values.magnitude(),
                     is_wave ? range.magnitude() : Real(function == language::RealFunction::log ? 1 : 0)) *
      kLostInRounding;
  tolerance = std::max(tolerance, 16 * rounding);
  if (const Real spread = (values.highest - values.lowest) / 2 + rounding; spread <= tolerance)
    return {{values.centre()}, spread};

  const auto bound = interpolation_bound(function, range);
  std::size_t count = kFewestPoints;
  while (count < kMostPoints && bound(count) > tolerance * kInterpolationShare) count *= 2;
  if (const Real error = bound(count) + rounding; error <= tolerance) {
    Approximation result = truncated({interpolant(function, range, count), error}, tolerance);
    if (result.coefficients.size() <= kMaxDegree + 1) return result;
  }
  throw language::OutOfReach(ExitCode::bad_input,
                             fmt::format("{} on {} needs a polynomial of a degree above {}",
                                         language::name_of(function), range.to_string(), kMaxDegree),
                             "narrow the range of its argument, above all near 0");
}

}  // namespace hetool::ckks
