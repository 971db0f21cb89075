#pragma once

#include "ring/ring.h"
#include "ring/slots.h"

namespace hetool::ring {

/// The one slot that any ring has for any modulus: its constants.
class ConstantSlot final : public Slots {
 public:
  ConstantSlot(const RingShape& shape, Word modulus);

  [[nodiscard]] SmallPoly encode(const Values& values) const override;
  [[nodiscard]] Decoded decode(const SmallPoly& plaintext) const override;

 private:
  /// Between a constant and its first coefficient, either way.
  [[nodiscard]] Word with_sign(Word value) const;

  std::size_t dimension_;
  Word modulus_;
  /// 1 is the first element of a power basis. In a normal basis it is the sum of all, negated for each prime
  /// of the index.
  std::size_t terms_of_one_ = 1;
  bool is_negated_ = false;
};

}  // namespace hetool::ring
