#include "language/functions/table.h"

namespace hetool::language {
namespace {

NodeId total_of(const Call& call, NodeId value) {
  Graph& graph = call.graph;
  if (graph[value].is_real)
    return graph.real_product({graph.to_real(graph.count()),
                               graph.mean(graph.real_product({graph.to_real(call.condition), value}))});
  if (!graph[value].per_row) return graph.product({{value}, {call.count()}});
  return graph.total(graph.product({{call.condition}, {value}}));
}

NodeId common_denominator(const Call& call) {
  const Graph& graph = call.graph;
  const NodeId denominator = call.exact.denominator_of(call[0]);
  // The total of a single row is that row, whose denominator has no other to differ from.
  if (graph[denominator].per_row && graph[graph.count()].range.highest > 1)
    throw graph.error("these fractions cannot be added up, since their denominators differ from row to row",
                      "compute it from the original columns, in one program");
  return denominator;
}

}  // namespace

Value sum_of(const Call& call) {
  if (call[0].real)
    return call.reals.quotient(total_of(call, call[0].node), common_denominator(call),
                               *call[0].real * Interval::of(call.graph[call.count()].range));
  call.exact.require_numbers(call.operands, "sum");
  return {total_of(call, call[0].node),
          call[0].denominator ? std::optional(common_denominator(call)) : std::nullopt};
}

Value mean_of(const Call& call) {
  const auto denominator = [&call] {
    return call.graph.product({{call.count()}, {common_denominator(call)}});
  };
  if (call[0].real) return call.reals.quotient(total_of(call, call[0].node), denominator(), *call[0].real);
  call.exact.require(call[0], "mean", {.fraction = true});
  return {total_of(call, call[0].node), denominator()};
}

/// It is largest with half of the rows at each end of the range (Popoviciu's inequality).
Value variance_of(const Call& call) {
  Graph& graph = call.graph;
  const Value& operand = call[0];
  if (operand.real) {
    const mpq_class centre = short_fraction(graph[operand.node].interval.centre()).value_or(0);
    const NodeId centred = graph.real_linear({{operand.node}}, -centre);
    const NodeId rows = call.count();
    const NodeId sum = total_of(call, centred);
    const NodeId numerator = graph.real_linear(
        {{graph.real_product({graph.to_real(rows), total_of(call, graph.real_power(centred, 2))})},
         {graph.real_power(sum, 2), -1}});
    const Real radius = operand.real->radius();
    return call.reals.quotient(numerator, graph.product({{rows, 2}, {common_denominator(call), 2}}),
                               {0, radius * radius});
  }
  call.exact.require(operand, "var", {.fraction = true});
  const NodeId rows = call.count();
  const NodeId numerator =
      graph.linear({{graph.product({{rows}, {total_of(call, graph.product({{operand.node, 2}}))}})},
                    {graph.product({{total_of(call, operand.node), 2}}), -1}});
  const mpz_class spread = graph[rows].range.highest * (graph[operand.node].range.size() - 1);
  return {graph.narrowed(numerator, {0, spread * spread / 4}),
          graph.product({{rows, 2}, {common_denominator(call), 2}})};
}

}  // namespace hetool::language
