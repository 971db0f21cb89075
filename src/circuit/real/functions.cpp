#include "circuit/real/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/cache.h"

namespace hetool::real {
namespace {

constexpr std::array<std::string_view, 6> kNames{"inv", "exp", "log", "sqrt", "sigmoid", "tanh"};
constexpr std::size_t kFewestPoints = 32;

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
const std::vector<Real>& interpolant(Function function, const Interval& range, std::size_t count) {
  static const Cache<std::tuple<Function, Real, Real, std::size_t>, std::vector<Real>> known;
  return known.get({function, range.lowest, range.highest, count}, [&] {
    std::vector<Real> values = chebyshev_points(count);
    for (Real& value : values) value = apply(function, range.centre() + range.radius() * value) * 2 / count;
    values = cosine_transform(std::move(values));
    values[0] *= 0.5;
    return values;
  });
}

}  // namespace

std::optional<Function> find_function(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<Function>(found - kNames.begin()));
}

std::string_view name_of(Function function) { return kNames.at(static_cast<std::size_t>(function)); }

Real apply(Function function, const Real& x) {
  switch (function) {
    case Function::inv:
      return 1 / x;
    case Function::exp:
      return x.apply(mpfr_exp);
    case Function::log:
      return x.apply(mpfr_log);
    case Function::sqrt:
      // A rounding may take a variance just below 0.
      return std::max(x, Real(0)).apply(mpfr_sqrt);
    case Function::sigmoid:
      return 1 / (1 + (-x).apply(mpfr_exp));
    default:
      return x.apply(mpfr_tanh);
  }
}

Interval image(Function function, const Interval& range) {
  const char* problem = nullptr;
  if (function == Function::inv && range.holds(0))
    problem = "a divisor, or the argument of inv, has a pole at 0";
  if (function == Function::log && range.lowest <= 0) problem = "log has a pole at 0, and no value below";
  if (function == Function::sqrt && range.lowest < 0) problem = "sqrt has no value below 0";
  if (problem != nullptr)
    throw Unplaced(fmt::format("{}, and here the range is {}", problem, range.to_string()),
                   "declare narrower ranges for the columns, or add a constant that keeps it away from 0");
  const auto [lowest, highest] = std::minmax({apply(function, range.lowest), apply(function, range.highest)});
  return {lowest, highest};
}

Approximation approximate(Function function, const Interval& range, const Real& tolerance) {
  for (std::size_t count = kFewestPoints; count <= 4 * (kMaxDegree + 1); count *= 2) {
    Approximation result{interpolant(function, range, count)};
    // An interpolant misses by at most twice the coefficients that it lacks. Those of these functions fall at
    // least as 1 / k^2 once they are this small, so they add up to no more than its own upper half.
    std::vector<Real>& coefficients = result.coefficients;
    for (; coefficients.size() > count / 2; coefficients.pop_back())
      result.error += 4 * abs(coefficients.back());
    if (4 * result.error > tolerance) continue;
    for (; coefficients.size() > 1 && result.error + abs(coefficients.back()) <= tolerance;
         coefficients.pop_back())
      result.error += abs(coefficients.back());
    // An odd function has only traces of the even ones.
    for (Real& coefficient : coefficients)
      if (abs(coefficient) < tolerance * 0x1p-30) result.error += abs(std::exchange(coefficient, 0));
    if (coefficients.size() <= kMaxDegree + 1) return result;
  }
  throw OutOfReach(ExitCode::bad_input,
                   fmt::format("{} on {} needs a polynomial of a degree above {}", name_of(function),
                               range.to_string(), kMaxDegree),
                   "narrow the range of its argument, above all near 0");
}

}  // namespace hetool::real
