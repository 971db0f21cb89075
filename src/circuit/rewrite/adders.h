#pragma once

#include <array>

#include "circuit/rewrite/graph.h"

namespace hetool::rewrite {

/// As integers, the inputs add up to sum + 2 carry. That stays true if all five are negated.
struct Adder {
  /// The last of a half adder is 0.
  std::array<Literal, 3> inputs;
  Literal sum;
  Literal carry;
};

/// The full and half adders in a graph without choices. No node is a result of two.
[[nodiscard]] std::vector<Adder> find_adders(const Graph& graph);

}  // namespace hetool::rewrite
