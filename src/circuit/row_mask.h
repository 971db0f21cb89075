#pragma once

#include "circuit/circuit.h"

/// Keeps the slots that hold no row from showing anything in the result of a circuit.
namespace hetool {
inline namespace circuit {

/// For each output port. `inputs` has an entry for each input port.
[[nodiscard]] std::vector<PaddingFacts> padding_of_outputs(const Circuit& circuit,
                                                           const std::vector<PaddingFacts>& inputs);

/// A mask costs the noise of a product, unless it meets a value that is far quieter than the rest.
enum class MaskPlace {
  /// On each output that would show something.
  outputs,
  /// On each input and total that is not public in those slots.
  sources,
};

/// The circuit with one more input port, which has to be 1 for each row and 0 in all other slots.
[[nodiscard]] Circuit with_row_mask(const Circuit& circuit, const std::vector<PaddingFacts>& inputs,
                                    MaskPlace place);

}  // namespace circuit
}  // namespace hetool
