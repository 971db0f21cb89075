#pragma once

#include "schemes/ckks/encoder.h"
#include "table/clear_input.h"
#include "table/numbers/interval.h"

namespace hetool::ckks {

/// Maps a range to [-1, 1] in fixed point, and back.
class Normaliser {
 public:
  explicit Normaliser(const Interval& range)
      : centre_(range.centre()), radius_(range.radius()), inverse_(1 / radius_) {}

  [[nodiscard]] Fixed to_slot(const Real& value) const {
    return static_cast<Fixed>(((value - centre_) * inverse_).to_fixed(kFractionBits));
  }
  /// The value of a slot that has been divided by 2^shift.
  [[nodiscard]] Real from_slot(Fixed slot, int shift) const {
    return centre_ + radius_ * Real::scaled(static_cast<SignedDoubleWord>(slot), shift - kFractionBits);
  }
  /// For a range of integers: the nearest to each slot, modulo 2^128. Only this takes no branch on a value.
  [[nodiscard]] SecretVector<DoubleWord> nearest_integers(const Values& slots) const;

 private:
  Real centre_;
  Real radius_;
  Real inverse_;
};

/// One wire of a batch of rows. Slots without a row get the first row or else the lowest value of its
/// type, so that they are as much in range as any row.
[[nodiscard]] Values wire_values(const ClearInput& batch, const Encoding& encoding, std::size_t wire,
                                 std::size_t slots);

}  // namespace hetool::ckks
