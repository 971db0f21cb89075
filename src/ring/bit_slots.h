#pragma once

#include "ring/fermat_layout.h"

namespace hetool::ring {

/// Packs bits into the slots of a Fermat ring modulo 2, so that sums and products act slot by slot.
///
/// Slot j is the value at zeta^s, where s is the j-th smallest unit that is the least of its coset of the
/// powers of 2. zeta lies in GF(2^d) = GF(2)[x] / f, for f = x^16 + x^5 + x^3 + x + 1 or x^32 + x^7 + x^3 +
/// x^2 + 1: it is g^((2^d - 1) / m) for the least g that gives it order m. Stored files depend on this order.
///
/// An element whose slots hold bits is its own square, so its coefficients are constant on those cosets.
/// Both directions are therefore products with a bit matrix that has a row and a column for each slot.
class BitSlots {
 public:
  explicit BitSlots(const FermatLayout& layout);

  /// Slot j is bit j % 64 of word j / 64.
  using Bits = SecretVector<Word>;

  [[nodiscard]] std::size_t words() const { return slots_ / 64; }

  /// Coefficients of 0 or 1. Neither direction branches on a bit.
  [[nodiscard]] SmallPoly encode(const Bits& bits) const;

  struct Decoded {
    Bits bits;
    /// Whether every slot held a bit.
    bool valid = false;
  };
  [[nodiscard]] Decoded decode(const SmallPoly& plaintext) const;

 private:
  [[nodiscard]] Bits apply(const std::vector<Word>& matrix, const Bits& bits) const;

  std::size_t slots_;
  /// The coset of each position's exponent.
  std::vector<std::size_t> cosets_;
  std::vector<Word> encoding_;
  std::vector<Word> decoding_;
};

}  // namespace hetool::ring
