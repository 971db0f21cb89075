#pragma once

#include <limits>

#include "circuit/rewrite/graph.h"

namespace hetool::rewrite {

constexpr Depth kAnyDepth = std::numeric_limits<Depth>::max();
/// In XORs.
constexpr std::size_t kProductCost = 50;

/// Decides every choice, so that the graph is cheap and no deeper than `limit`, which is at least its depth.
[[nodiscard]] Graph select(const Graph& with_choices, Depth limit);

}  // namespace hetool::rewrite
