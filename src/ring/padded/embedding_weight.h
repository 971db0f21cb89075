#pragma once

#include <cstddef>

namespace hetool::ring {

/// RingShape::embedding_weight for the power basis: a bound on the coefficients of the Lagrange polynomials
/// Phi_m(X) / ((X - zeta) Phi_m'(zeta)). It is computed once for each index.
[[nodiscard]] double power_basis_weight(std::size_t index);

}  // namespace hetool::ring
