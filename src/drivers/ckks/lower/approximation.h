#pragma once

#include <vector>

#include "language/graph/real_functions.h"

namespace hetool::ckks {

constexpr std::size_t kMaxDegree = 1023;

/// A sum of Chebyshev polynomials of x in [-1, 1], for the function's value at centre + radius x.
struct Approximation {
  std::vector<Real> coefficients;
  /// A proven bound, for every point of the range.
  Real error;
};

/// The shortest start of the function's Chebyshev series that is within `tolerance`, or within 2^-146 of the
/// function's size if that is more. That is within a few bits of the best polynomial of its degree. It
/// refuses to go past `kMaxDegree`.
[[nodiscard]] Approximation approximate(language::RealFunction function, const Interval& range,
                                        Real tolerance);

}  // namespace hetool::ckks
