#pragma once

#include <optional>

#include "drivers/ckks/lower/approximation.h"

namespace hetool::ckks {

/// The start of the Chebyshev series of |x|, with the fewest levels that are within `tolerance`. Each level
/// only halves the error, so with no tolerance it has a degree of `kMaxDegree`.
[[nodiscard]] Approximation approximate_absolute(const Interval& range, const std::optional<Real>& tolerance);

}  // namespace hetool::ckks
