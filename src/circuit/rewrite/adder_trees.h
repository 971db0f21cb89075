#pragma once

#include <optional>

#include "circuit/rewrite/graph.h"

namespace hetool::rewrite {

/// Regroups additions of many numbers, such as an array multiplier, into trees of about as many adders
/// (Wallace 1964). One ripple carry remains, which is a chain like any other. Nothing if the graph, which has
/// no choices, adds no more than two numbers anywhere.
[[nodiscard]] std::optional<Graph> with_adder_trees(const Graph& graph);

}  // namespace hetool::rewrite
