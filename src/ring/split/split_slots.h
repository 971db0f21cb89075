#pragma once

#include "ring/slots.h"
#include "ring/split/split_tables.h"

namespace hetool::ring {

/// The slots of a split ring modulo 2, of which every plaintext is valid. Slot s is the value at zeta^u,
/// where u is the exponent of position s, and zeta is BinaryField::root_of_unity. Stored files depend on this
/// order.
///
/// Both directions are Hankel matrices of bits. The ring's transform applies them over the integers, modulo
/// a prime that their sums never reach.
class SplitSlots final : public Slots {
 public:
  SplitSlots(std::size_t index, const kernels::Backend& backend) : SplitSlots(SplitLayout(index), backend) {}

  [[nodiscard]] SmallPoly encode(const Values& values) const override;
  [[nodiscard]] Decoded decode(const SmallPoly& plaintext) const override;

 private:
  SplitSlots(const SplitLayout& layout, const kernels::Backend& backend);

  [[nodiscard]] Values apply(SplitTables::Direction direction, Values bits) const;

  const kernels::Backend* backend_;
  std::size_t slots_;
  SplitTables tables_;
};

}  // namespace hetool::ring
