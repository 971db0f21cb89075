#pragma once

#include "ring/fermat/fermat_layout.h"
#include "ring/slots.h"

namespace hetool::ring {

/// The slots of a Fermat ring modulo 2.
///
/// Slot j is the value at zeta^s, where s is the j-th smallest unit that is the least of its coset of the
/// powers of 2. zeta lies in GF(2^d) = GF(2)[x] / f, for f = x^16 + x^5 + x^3 + x + 1 or x^32 + x^7 + x^3 +
/// x^2 + 1: it is g^((2^d - 1) / m) for the least g that gives it order m. Stored files depend on this order.
///
/// An element whose slots hold bits is its own square, so its coefficients are constant on those cosets.
/// Both directions are therefore products with a bit matrix that has a row and a column for each slot.
class BitSlots final : public Slots {
 public:
  explicit BitSlots(const FermatLayout& layout);

  [[nodiscard]] SmallPoly encode(const Values& values) const override;
  [[nodiscard]] Decoded decode(const SmallPoly& plaintext) const override;

 private:
  [[nodiscard]] std::size_t words() const { return slots_ / 64; }
  /// The matrix has its rows packed into words; the vectors have a bit in each word.
  [[nodiscard]] Values apply(const std::vector<Word>& matrix, const Values& bits) const;

  std::size_t slots_;
  /// The coset of each position's exponent.
  std::vector<std::size_t> cosets_;
  std::vector<Word> encoding_;
  std::vector<Word> decoding_;
};

}  // namespace hetool::ring
