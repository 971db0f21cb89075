#pragma once

#include <variant>

#include "circuit/integer_values.h"
#include "ring/slots.h"

namespace hetool::runtime {

/// The wires that depend on no encrypted input, for the rows of one batch and one plaintext modulus.
class PublicValues {
 public:
  PublicValues(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t batch,
               std::size_t slots, Word modulus);

  /// A sum of them, slot by slot.
  [[nodiscard]] ring::Slots::Values evaluate(const Gate& sum) const;

 private:
  using Wires = std::variant<WireValues, IntegerValues>;

  std::size_t slots_;
  Wires wires_;
};

}  // namespace hetool::runtime
