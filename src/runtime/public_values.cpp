#include "runtime/public_values.h"

namespace hetool::runtime {

PublicValues::PublicValues(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t batch,
                           std::size_t slots, Word modulus)
    : slots_(slots),
      wires_(circuit.is_on_bits()
                 ? Wires(WireValues(circuit, inputs, batch * plane_words(slots), plane_words(slots)))
                 : Wires(IntegerValues(circuit, inputs, batch * slots, slots, modulus))) {}

ring::Slots::Values PublicValues::evaluate(const Gate& sum) const {
  ring::Slots::Values values;
  values.reserve(slots_);
  if (const auto* bits = std::get_if<WireValues>(&wires_)) {
    BitPlane plane(plane_words(slots_));
    bits->evaluate(sum, plane);
    for (std::size_t slot = 0; slot < slots_; ++slot) values.push_back(plane[slot / 64] >> (slot % 64) & 1);
  } else {
    for (const DoubleWord value : std::get<IntegerValues>(wires_).evaluate(sum))
      values.push_back(static_cast<Word>(value));
  }
  return values;
}

}  // namespace hetool::runtime
