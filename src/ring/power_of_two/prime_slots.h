#pragma once

#include <optional>

#include "kernels/multiplier.h"
#include "ring/power_of_two/negacyclic_tables.h"
#include "ring/slots.h"

namespace hetool::ring {

/// The slots of a power-of-two ring of dimension n, modulo an odd prime t.
///
/// They are those of the largest subring that splits: the polynomials in Y = X^(n / s), where s is the
/// largest power of two up to n with t = 1 modulo 2 s. Slot j is the value at Y = psi^(5^j) in the first
/// half, and slot s / 2 + j the value at psi^(-5^j), so that automorphisms rotate each half.
/// psi is g^((t - 1) / 2 s) for the least g that gives it order 2 s. Stored files depend on this order.
class PrimeSlots final : public Slots {
 public:
  PrimeSlots(std::size_t dimension, Word prime, const kernels::Backend& backend);

  [[nodiscard]] static std::size_t count(std::size_t dimension, Word prime);

  [[nodiscard]] rns::SmallPoly encode(const Values& values) const override;
  [[nodiscard]] Decoded decode(const rns::SmallPoly& plaintext) const override;

 private:
  /// Between the coefficients in Y and the slots.
  [[nodiscard]] Values evaluate(const Values& coefficients) const;
  [[nodiscard]] Values interpolate(const Values& values) const;

  std::size_t dimension_;
  kernels::Modulus prime_;
  const kernels::Backend* backend_;
  /// The exponent of psi, for each slot.
  std::vector<std::size_t> exponents_;

  /// With enough slots for the kernels' NTT: its tables, and where it puts each slot.
  std::optional<NegacyclicTables> tables_;
  std::vector<std::size_t> positions_;
  /// With fewer: each power of psi.
  std::vector<kernels::Multiplier> powers_;
};

}  // namespace hetool::ring
