#include "language/functions/aggregates.h"

namespace hetool::language {

NodeId Aggregates::total(NodeId value) const {
  if (!(*graph_)[value].per_row) return graph_->product({{value}, {count().node}});
  return graph_->total(graph_->product({{condition_}, {value}}));
}

NodeId Aggregates::common_denominator(const Value& operand) const {
  const NodeId denominator = operators_.denominator_of(operand);
  // The total of a single row is that row, whose denominator has no other to differ from.
  if ((*graph_)[denominator].per_row && (*graph_)[graph_->count()].range.highest > 1)
    throw graph_->error("these fractions cannot be added up, since their denominators differ from row to row",
                        "compute it from the original columns, in one program");
  return denominator;
}

Value Aggregates::sum(const Value& operand) const {
  operators_.require_numbers({operand}, "sum");
  return {total(operand.node),
          operand.denominator ? std::optional(common_denominator(operand)) : std::nullopt};
}

Value Aggregates::mean(const Value& operand) const {
  operators_.require(operand, "mean", {.fraction = true});
  return {total(operand.node), graph_->product({{count().node}, {common_denominator(operand)}})};
}

Value Aggregates::variance(const Value& operand) const {
  operators_.require(operand, "var", {.fraction = true});
  Graph& graph = *graph_;
  const NodeId rows = count().node;
  const NodeId numerator =
      graph.linear({{graph.product({{rows}, {total(graph.product({{operand.node, 2}}))}})},
                    {graph.product({{total(operand.node), 2}}), -1}});
  // It is largest with half of the rows at each end of the range (Popoviciu's inequality).
  const mpz_class spread = graph[rows].range.highest * (graph[operand.node].range.size() - 1);
  return {graph.narrowed(numerator, {0, spread * spread / 4}),
          graph.product({{rows, 2}, {common_denominator(operand), 2}})};
}

}  // namespace hetool::language
