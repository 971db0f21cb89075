#pragma once

#include <vector>

#include "base/secret.h"
#include "schemes/ckks/fixed_point.h"

namespace hetool::ckks {

/// The canonical embedding of R[X] / (X^n + 1). Slot j is the value at zeta^(5^j), where zeta is
/// exp(i pi / n). Stored files depend on this order.
///
/// It is in fixed point, which is exact to about 120 bits, the same on every machine, and free of branches.
/// Entry k of the coefficients is that of X^k, plus i times that of X^(k + n / 2).
class Embedding {
 public:
  using Line = SecretVector<Complex>;

  explicit Embedding(std::size_t dimension);

  [[nodiscard]] Line to_slots(Line coefficients) const;
  [[nodiscard]] Line to_coefficients(const Line& slots) const;

 private:
  /// X^(n / 2) - i is split in two, and so on. The root is node 1, and node k has the children 2 k and 2 k
  /// + 1.
  std::vector<Complex> twiddles_;
  /// The leaf of each slot.
  std::vector<std::uint32_t> leaves_;
};

}  // namespace hetool::ckks
