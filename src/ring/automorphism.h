#pragma once

#include "ring/ring.h"

namespace hetool::ring {

/// X -> X^exponent, on any ring but a padded one. It permutes coefficients, up to sign.
class Automorphism {
 public:
  Automorphism(const RingShape& shape, std::size_t exponent);

  /// No coefficient steers a branch or an address.
  [[nodiscard]] Poly apply(const Poly& x) const;

 private:
  /// For each coefficient of the result: twice the position that it comes from, plus 1 if it is negated.
  std::vector<std::uint32_t> sources_;
};

/// In a split ring, the automorphism that moves each coefficient up by `shift` places, and each slot down by
/// as many, with wrapping round. The shift is a multiple of kernels::kBlockWords.
[[nodiscard]] std::size_t shifting_exponent(const RingShape& shape, std::size_t shift);

/// One stage of a sum over all slots: the sum of the first `order` powers of an automorphism.
struct Rotation {
  std::size_t exponent = 0;
  std::size_t order = 0;
};

/// The stages that leave the sum of all slots in every slot. Each takes one key and order - 1 key switches,
/// so a larger `radix`, a power of two, trades time for keys.
///
/// Let H start as the exponents that move no slot. Each stage has the least exponent whose order modulo H is
/// the largest up to `radix`, and adds it to H. A split ring goes along its two axes instead. Stored keys
/// depend on this choice.
[[nodiscard]] const std::vector<Rotation>& summing_rotations(const RingShape& shape, Word plain_modulus,
                                                             std::size_t radix);

}  // namespace hetool::ring
