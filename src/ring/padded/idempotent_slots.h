#pragma once

#include <map>

#include "ring/padded/binary_idempotent.h"
#include "ring/padded/cyclotomic_polynomial.h"
#include "ring/slots.h"

namespace hetool::ring {

/// The slots modulo 2 of any ring of odd index, in the power basis (Smart and Vercauteren 2014).
///
/// Slot j is the value at zeta^s, where s is the j-th smallest unit that is the least of its orbit under
/// doubling, and zeta is that of `primitive_idempotent`. Stored files depend on this order.
///
/// A plaintext is a sum of the slots' idempotents modulo X^m - 1, reduced. Their coefficients are traces, so
/// one bit matrix, with a row for each slot and a column for each orbit, serves both directions.
class IdempotentSlots final : public Slots {
 public:
  explicit IdempotentSlots(std::size_t index);

  [[nodiscard]] rns::SmallPoly encode(const Values& values) const override;
  [[nodiscard]] Decoded decode(const rns::SmallPoly& plaintext) const override;

 private:
  [[nodiscard]] std::span<const Word> row(std::size_t slot) const;
  /// Bit k is the sum of the coefficients of X^shift x whose exponents, negated, lie in orbit k.
  [[nodiscard]] SecretVector<Word> orbit_sums(const rns::SmallPoly& x, std::size_t shift) const;

  CyclotomicPolynomial phi_;
  DoublingOrbits orbits_;
  std::size_t slots_ = 0;
  std::size_t row_words_;
  std::vector<Word> idempotents_;
  /// A row gives the trace of a slot, and the trace of 1 is 0 in a field of even degree. So each slot is read
  /// after a product with a power of X whose trace is 1 there. These are the slots for each such power.
  std::map<std::size_t, std::vector<std::size_t>> slots_by_shift_;
};

}  // namespace hetool::ring
