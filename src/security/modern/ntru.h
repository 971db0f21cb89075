#pragma once

#include <cstddef>

#include "security/modern/modern.h"

/// Overstretched NTRU, after Ducas and van Woerden (2021). YASHE's public key is an NTRU instance.
namespace hetool::security {

/// NTRU is overstretched, and so easier than LWE of its size, from q = 0.004 n^2.484 on.
[[nodiscard]] double ntru_fatigue_log2_modulus(std::size_t dimension);

/// Reduces the NTRU lattice until it shows a vector of the dense sublattice that the key's rotations span.
/// `problem.secret` is the distribution of f and g. A block size of 2 means that LLL alone does it, and one
/// of twice the dimension that nothing short of solving the whole lattice does.
[[nodiscard]] Attack ntru_dense_sublattice_attack(const Problem& problem, CostModel model);

}  // namespace hetool::security
