#pragma once

#include <optional>

#include "circuit/rewrite/synthesis.h"

namespace hetool::rewrite {

/// Shortens chains such as ripple carries, comparisons and rows of multiplexers.
///
/// Any gate is g + p c in a late node c behind it. Where g and p are early, such maps compose ahead of c, so
/// a chain is a prefix problem (Ladner and Fischer 1980). Steps merge into blocks as the digits of a counter
/// do, and a gate may jump back over any number of blocks. Jumping over all gives Sklansky's network, and
/// jumping over one gives Brent and Kung's.
class ChainShortener {
 public:
  ChainShortener(const Graph& source, Synthesiser& synthesiser)
      : source_(source), synthesiser_(synthesiser), blocks_(source.size()) {}

  /// Ways to compute a gate, by rising length of the jump. Gates must come in order.
  [[nodiscard]] std::vector<Literal> jumps(NodeId gate, std::span<const Cut> cuts);

 private:
  /// The map from the source's node `start` to offset + slope * start.
  struct Block {
    NodeId start = 0;
    Literal offset;
    Literal slope;
  };

  [[nodiscard]] std::optional<Block> last_step(NodeId gate, std::span<const Cut> cuts);

  const Graph& source_;
  Synthesiser& synthesiser_;
  /// The block that ends in each node, unless a chain starts there.
  std::vector<std::optional<Block>> blocks_;
};

}  // namespace hetool::rewrite
