#pragma once

#include <vector>

#include "kernels/backend.h"
#include "ring/ring.h"

namespace hetool::ring {

/// A ring whose index is a product of distinct Fermat primes: the tensor product of their cyclotomic rings.
///
/// Its basis is the normal one, zeta^u for u coprime to the index. Along the axis of a prime p, the point i
/// has u = g^i modulo p, where g is 2 for p = 3 and 5, and 3 otherwise. Stored files depend on this order.
struct FermatLayout {
  RingShape shape;
  /// Modulo 2.
  std::size_t slots;
  kernels::TensorAxes axes;
  /// Rising.
  std::vector<Word> primes;

  /// g^i modulo `prime`, for each point i of its axis.
  [[nodiscard]] static std::vector<Word> axis_exponents(Word prime);

  /// The exponent that is 1 modulo `prime` and 0 modulo the others.
  [[nodiscard]] Word idempotent(Word prime) const;
  /// The point on each axis of the coefficient at `position`.
  [[nodiscard]] std::vector<std::size_t> points_at(std::size_t position) const;
  /// The exponent u of the basis element at each position.
  [[nodiscard]] std::vector<Word> exponents() const;
};

/// The supported rings, by rising dimension.
[[nodiscard]] const std::vector<FermatLayout>& fermat_layouts();
/// Null if the index is not supported.
[[nodiscard]] const FermatLayout* find_fermat_layout(std::size_t index);

}  // namespace hetool::ring
