#pragma once

#include "ring/padded/barrett_division.h"
#include "ring/padded/sparse_multiple.h"

namespace hetool::ring {

/// Bajard et al. (2017), Algorithm 2: additions reduce a product by a sparse multiple of Phi_m, which leaves
/// Barrett's method a short quotient. That is four transforms of length N / 2 and two short ones; if the
/// multiple is Phi_m itself, as for a prime, it is two in all.
///
/// The paper goes from X^m - 1 straight to the last multiple. Those in between save additions.
class SparseReducer final : public Reducer {
 public:
  SparseReducer(const PaddedTransform& transform, const CyclotomicPolynomial& phi);

  void reduce(std::span<Word> product, std::span<Word> out) const override;

 private:
  /// Long division of the first `terms` words, a block of `stride` at a time.
  void reduce_by(const SparseMultiple& multiple, std::span<Word> work, std::size_t terms) const;

  const PaddedTransform* transform_;
  std::size_t dimension_;
  std::vector<SparseMultiple> multiples_;
  std::optional<BarrettDivision> division_;
};

}  // namespace hetool::ring
