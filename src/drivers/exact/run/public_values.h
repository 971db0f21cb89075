#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "circuit/clear.h"
#include "drivers/exact/run/packing.h"
#include "drivers/exact/schedule/schedule.h"
#include "drivers/exact/wiring.h"

namespace hetool::exact {

/// The wires that depend on no encrypted input, for the rows of one batch and one plaintext modulus.
class PublicValues {
 public:
  /// `inputs` are the wiring's public columns, cut to the batch.
  PublicValues(const Wiring& wiring, const std::vector<ClearInput>& inputs, const Packing& packing,
               std::size_t plain_prime);

  /// The slots of a plaintext.
  [[nodiscard]] ring::Slots::Values evaluate(const Plain& plain) const;
  /// The memory that one takes.
  [[nodiscard]] static std::uint64_t bytes(const Wiring& wiring, std::size_t slots);

 private:
  /// A gate that need not be the circuit's own, row by row.
  [[nodiscard]] ring::Slots::Values evaluate(const Gate& gate) const;

  std::size_t slots_;
  Word modulus_;
  /// The wires of a circuit on bits.
  std::optional<WireValues> bits_;
  /// The values of a circuit on integers, by wire; empty for those that are encrypted.
  std::vector<ring::Slots::Values> residues_;
};

}  // namespace hetool::exact
