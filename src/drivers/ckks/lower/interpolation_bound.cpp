#include "drivers/ckks/lower/interpolation_bound.h"

#include <algorithm>
#include <limits>

namespace hetool::ckks {
namespace {

/// The logarithms of rho that are tried are the powers of the root of 2 between these.
constexpr int kThinnestEllipse = -24;
constexpr int kRoundestEllipse = 12;
/// Past this an exponential bounds nothing of use, and could overflow.
constexpr double kLargestPower = 1e6;

/// A rectangle of the complex plane that holds an ellipse. The ellipse also lies within `width` of `centre`.
struct Region {
  Real centre;
  Real width;
  Real height;
};

std::optional<Real> sigmoid_bound(const Region& region) {
  // Away from the imaginary axis it is within q / (1 - q) of 0 or of 1, where q is exp(-|Re z|).
  if (const Real distance = abs(region.centre) - region.width; distance >= 1) {
    const Real q = (-distance).apply(mpfr_exp);
    return q / (1 - q);
  }
  // It is 1/2 + tanh(z / 2) / 2, and |tanh(x + i y)| is at most 1 / cos(y) up to the poles at y = pi / 2.
  if (region.height >= 3) return std::nullopt;
  return 0.5 / (region.height / 2).apply(mpfr_cos);
}

/// The most that the function differs from some constant there; nothing if a singularity may be too near.
std::optional<Real> bound_within(language::RealFunction function, const Region& region) {
  const Real gap = abs(region.centre) - region.width;
  const Real right = region.centre + region.width;
  switch (function) {
    case language::RealFunction::inv:
      return gap > 0 ? std::optional(1 / gap) : std::nullopt;
    case language::RealFunction::exp:
      return right < kLargestPower ? std::optional(right.apply(mpfr_exp)) : std::nullopt;
    case language::RealFunction::log:
      // |log(1 + u)| is at most -log(1 - |u|).
      return gap > 0 ? std::optional(-(-region.width / region.centre).apply(mpfr_log1p)) : std::nullopt;
    case language::RealFunction::sqrt:
      return gap > 0 ? std::optional(right.apply(mpfr_sqrt)) : std::nullopt;
    case language::RealFunction::sigmoid:
      return sigmoid_bound(region);
    case language::RealFunction::sin:
    case language::RealFunction::cos:
      return region.height < kLargestPower ? std::optional(region.height.apply(mpfr_cosh)) : std::nullopt;
    case language::RealFunction::abs:
      return std::nullopt;
    case language::RealFunction::tanh:
      break;
  }
  // tanh(z) is 2 sigmoid(2 z) - 1.
  const std::optional<Real> half = sigmoid_bound({2 * region.centre, 2 * region.width, 2 * region.height});
  return half ? std::optional(2 * *half) : std::nullopt;
}

}  // namespace

std::function<Real(std::size_t)> interpolation_bound(language::RealFunction function, const Interval& range) {
  // For each ellipse, log(rho) and 4 M / (rho - 1).
  std::vector<std::pair<Real, Real>> ellipses;
  for (int step = kThinnestEllipse; step <= kRoundestEllipse; ++step) {
    const Real log_rho = Real::scaled(1, step).apply(mpfr_sqrt);
    const Real rho = log_rho.apply(mpfr_exp);
    const Region region{range.centre(), range.radius() * (rho + 1 / rho) / 2,
                        range.radius() * (rho - 1 / rho) / 2};
    const std::optional<Real> bound = bound_within(function, region);
    if (!bound) break;
    ellipses.emplace_back(log_rho, 4 * *bound / (rho - 1));
  }
  return [function, range, ellipses = std::move(ellipses)](std::size_t points) {
    // A root need not be analytic at the lower end. On a range of width w from 0 its coefficients have the
    // sizes 4 sqrt(w) / (pi (4 k^2 - 1)), and they only shrink as the range moves away from 0.
    Real least = function == language::RealFunction::sqrt
                     ? 4 * (2 * range.radius()).apply(mpfr_sqrt) / (Real::pi() * (2 * points - 1))
                     : Real(std::numeric_limits<double>::infinity());
    for (const auto& [log_rho, factor] : ellipses)
      least = std::min(least, factor * (-log_rho * (points - 1)).apply(mpfr_exp));
    return least;
  };
}

}  // namespace hetool::ckks
