#pragma once

#include "circuit/rewrite/graph.h"
#include "circuit/rewrite/truth_table.h"

namespace hetool::rewrite {

/// A node as a function of a few earlier ones.
struct Cut {
  /// Rising, then zeros.
  std::array<NodeId, kMaxLeaves> leaves{};
  std::uint8_t size = 0;
  /// The ANDs between the leaves and the node, each counted for every path to it, up to a cap.
  std::uint16_t products = 0;
  TruthTable function = 0;
};

/// By node. An input has none.
using Cuts = std::vector<std::vector<Cut>>;

/// For each gate of a graph without choices, the cuts that have the fewest leaves and a few that cover the
/// most ANDs.
[[nodiscard]] Cuts find_cuts(const Graph& graph, std::size_t max_leaves);

}  // namespace hetool::rewrite
