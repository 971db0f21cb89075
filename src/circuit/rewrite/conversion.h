#pragma once

#include "circuit/circuit.h"
#include "circuit/rewrite/graph.h"

namespace hetool::rewrite {

/// With constants folded, and without common or dead gates.
[[nodiscard]] Graph to_graph(const Circuit& on_bits);

/// With the name and the ports of `original`. An XOR that only another XOR reads becomes part of that one.
[[nodiscard]] Circuit to_circuit(const Graph& graph, const Circuit& original);

}  // namespace hetool::rewrite
