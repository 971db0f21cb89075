#pragma once

#include "circuit/circuit.h"

namespace hetool::rewrite {

/// The same circuit without its dead gates, in an order that keeps few wires alive. It looks only at
/// operands, so the wires and the gates may be of any kind.
[[nodiscard]] Circuit in_frugal_order(const Circuit& any);

}  // namespace hetool::rewrite
