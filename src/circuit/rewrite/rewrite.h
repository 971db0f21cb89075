#pragma once

#include <vector>

#include "circuit/circuit.h"

namespace hetool::rewrite {

/// One to four circuits with the same ports and the same function, each in a frugal order. The first has the
/// fewest ANDs, and each other is shallower than the one before. They are the same on every machine.
[[nodiscard]] std::vector<Circuit> alternatives(const Circuit& on_bits);

}  // namespace hetool::rewrite
