#include <algorithm>

#include "language/functions/real_operators.h"
#include "language/functions/table.h"

namespace hetool::language {
namespace {

/// A shorter chain is hardly deeper as it stands, and takes fewer products.
constexpr std::size_t kLeastFlattenedArms = 4;

}  // namespace

Value flatten_choices(const Call& call, Value nested) {
  Graph& graph = *call.graph;
  const std::size_t arms = call.operands.size() / 2;
  if (arms < kLeastFlattenedArms || graph[nested.node].is_constant() ||
      std::ranges::any_of(call.operands,
                          [](const Value& operand) { return operand.denominator.has_value(); }))
    return nested;

  const Operators exact(graph);
  std::vector<NodeId> conditions;
  std::vector<NodeId> values;
  for (std::size_t arm = 0; arm <= arms; ++arm) {
    if (arm < arms) conditions.push_back(exact.truth(call.operands[2 * arm], "a condition"));
    Value value = call.operands[std::min(2 * arm + 1, 2 * arms)];
    if (nested.real) value = RealOperators(graph, call.condition).as_real(value);
    if (nested.type && !nested.type->words.empty()) exact.share_words(nested, value, false);
    values.push_back(value.node);
  }
  conditions = graph.first_of(conditions);
  if (!nested.real) {
    nested.node = graph.narrowed(graph.select_among(conditions, values), graph[nested.node].range);
    return nested;
  }
  std::vector<Term> terms{{values.back()}};
  for (std::size_t arm = 0; arm < arms; ++arm)
    terms.push_back({graph.real_product(
        {graph.to_real(conditions[arm]), graph.real_linear({{values[arm]}, {values.back(), -1}})})});
  nested.node = graph.real_narrowed(graph.real_linear(terms), *nested.real);
  return nested;
}

}  // namespace hetool::language
