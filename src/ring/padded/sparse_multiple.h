#pragma once

#include <cstdint>
#include <vector>

namespace hetool::ring {

/// Phi_d(X^(m / d)) for a divisor d of m: a multiple of Phi_m that divides X^m - 1.
struct SparseMultiple {
  /// d.
  std::size_t inner_index = 0;
  /// m / d.
  std::size_t stride = 0;
  /// The coefficients of Phi_d, up to the leading 1. Each is -1, 0 or 1.
  std::vector<std::int64_t> coefficients;

  [[nodiscard]] std::size_t degree() const { return (coefficients.size() - 1) * stride; }
  /// The number of its terms.
  [[nodiscard]] std::size_t weight() const;
};

/// The multiples to reduce by in turn, each a divisor of the one before: X^m - 1, and then d takes up the
/// primes of m from the smallest, which lower the degree most. It stops once the degree is within n / 8 of n,
/// or at two odd primes, past which Phi_d may have larger coefficients.
/// The last is the one in Table 1 of Bajard et al. (2017), for each index there.
[[nodiscard]] std::vector<SparseMultiple> sparse_multiples(std::size_t index);

}  // namespace hetool::ring
