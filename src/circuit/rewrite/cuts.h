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

/// For each gate of a graph without choices, the cuts that have the fewest leaves and a few that cover the
/// most ANDs.
class Cuts {
 public:
  Cuts(const Graph& graph, std::size_t max_leaves);

  [[nodiscard]] std::span<const Cut> operator[](NodeId gate) const { return all_of(gate).subspan(1); }

 private:
  /// The first is the node itself.
  [[nodiscard]] std::span<const Cut> all_of(NodeId node) const {
    return {&cuts_[starts_[node]], starts_[node + 1] - starts_[node]};
  }
  [[nodiscard]] std::vector<Cut> enumerate(const Node& gate) const;

  std::size_t max_leaves_;
  std::vector<Cut> cuts_;
  std::vector<std::size_t> starts_;
};

}  // namespace hetool::rewrite
