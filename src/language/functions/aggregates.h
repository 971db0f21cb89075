#pragma once

#include "language/functions/operators.h"

namespace hetool::language {

/// Over the rows for which a condition holds. A mean and a variance are exact fractions.
class Aggregates {
 public:
  Aggregates(Graph& graph, NodeId condition) : graph_(&graph), operators_(graph), condition_(condition) {}

  [[nodiscard]] Value count() const { return {graph_->total(condition_)}; }
  [[nodiscard]] Value sum(const Value& operand) const;
  [[nodiscard]] Value mean(const Value& operand) const;
  /// The variance of the population.
  [[nodiscard]] Value variance(const Value& operand) const;
  /// Refuses one that differs from row to row.
  [[nodiscard]] NodeId common_denominator(const Value& operand) const;

 private:
  [[nodiscard]] NodeId total(NodeId value) const;

  Graph* graph_;
  Operators operators_;
  NodeId condition_;
};

}  // namespace hetool::language
