#pragma once

#include <functional>

#include "language/graph/real_functions.h"

namespace hetool::ckks {

/// Bounds how far the polynomial through N Chebyshev points is from a function, anywhere in a range. It takes
/// no samples, so it cannot miss a feature that lies between them.
///
/// Let the function be analytic, and within M of some constant, in the ellipse whose foci are the ends of the
/// range and whose half axes add up to rho times its radius. Then its Chebyshev coefficient k is at most
/// 2 M / rho^k (Bernstein 1912). At the N points, each T_k with k >= N equals 0 or one lower polynomial up to
/// sign. So the interpolant misses by at most twice the sum of those coefficients.
[[nodiscard]] std::function<Real(std::size_t points)> interpolation_bound(language::RealFunction function,
                                                                          const Interval& range);

}  // namespace hetool::ckks
