#pragma once

#include <bit>
#include <cstddef>

#include "base/word.h"

namespace hetool::ring {

/// GF(2)[x] modulo x^16 + x^5 + x^3 + x + 1 or x^32 + x^7 + x^3 + x^2 + 1, with 2 standing for x. It serves
/// public constants only.
class BinaryField {
 public:
  explicit BinaryField(std::size_t degree);

  [[nodiscard]] Word multiply(Word a, Word b) const;
  [[nodiscard]] Word power(Word base, Word exponent) const;
  [[nodiscard]] Word trace(Word a) const { return std::popcount(a & trace_mask_) & 1; }
  /// g^((2^degree - 1) / order), for the least g that gives it that order. Stored files depend on it.
  [[nodiscard]] Word root_of_unity(Word order) const;

 private:
  std::size_t degree_;
  Word modulus_;
  Word trace_mask_ = 0;
};

}  // namespace hetool::ring
