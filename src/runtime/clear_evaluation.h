#pragma once

#include <string>
#include <vector>

#include "compile/computation.h"
#include "engine/input.h"

namespace hetool::runtime {

/// All inputs are in the clear. It runs a netlist as written and a program on integers, so it shares no
/// rewriting with an encrypted run. `kept` names columns to pass through, and `modulus` is that of the type
/// `mod`.
[[nodiscard]] Table evaluate_in_clear(const compile::Computation& computation,
                                      const std::vector<std::string>& kept,
                                      const std::vector<engine::Input>& inputs, Word modulus);

}  // namespace hetool::runtime
