#pragma once

#include <vector>

#include "drivers/ckks/lower/builder.h"
#include "table/numbers/real.h"

namespace hetool::ckks {

/// The sum of coefficients[k] T_k(x), for an x in [-1, 1].
///
/// A degree below 2^L takes L levels, the least possible, and about twice its root in products: baby steps
/// and giant steps, with the leading branch split to the end (Bossuat, Mouchet, Troncoso-Pastoriza and Hubaux
/// 2021).
[[nodiscard]] Pending chebyshev_series(Builder& builder, const Pending& x,
                                       const std::vector<Real>& coefficients);

}  // namespace hetool::ckks
