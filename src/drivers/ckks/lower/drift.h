#pragma once

#include <vector>

#include "language/graph/graph.h"

namespace hetool::ckks {

/// The series for `abs` misses by far more than any other, and a bound that went through the gates of a later
/// series would grow with its degree. So the gates take the series as exact, and its error is carried through
/// the graph, by the slopes of the functions themselves.
///
/// This is how far a node may drift from its value, given the drifts of its operands.
[[nodiscard]] Real drift_of(const language::Graph& graph, const language::Node& node,
                            const std::vector<Real>& drifts);

[[nodiscard]] inline Interval widened(const Interval& range, const Real& drift) {
  return drift == 0 ? range : Interval{range.lowest - drift, range.highest + drift};
}

}  // namespace hetool::ckks
