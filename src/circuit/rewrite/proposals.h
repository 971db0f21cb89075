#pragma once

#include "circuit/rewrite/formulas.h"
#include "circuit/rewrite/graph.h"

namespace hetool::rewrite {

/// Cuts of six leaves find more than those of four, at several times the work.
constexpr std::size_t kMaxGatesForWideCuts = 8000;

// Both take a graph without choices, and prefer each gate as it is written.

/// Adds options that may need fewer ANDs. They recover XORs, majorities and multiplexers from ANDs and ORs.
[[nodiscard]] Graph with_cheaper_options(const Graph& graph, Formulas& formulas);

/// Adds options that are shallower.
[[nodiscard]] Graph with_shallower_options(const Graph& graph, Formulas& formulas);

}  // namespace hetool::rewrite
