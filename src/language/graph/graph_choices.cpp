#include <algorithm>

#include "language/graph/graph.h"

namespace hetool::language {

using NodeKind = Node::Kind;

NodeId Graph::select(NodeId condition, NodeId then, NodeId otherwise) {
  const Word modulus = std::max(nodes_[then].modulus, nodes_[otherwise].modulus);
  const auto is_zero = [this](NodeId id) { return nodes_[id].is_constant() && nodes_[id].constant == 0; };
  if (nodes_[condition].is_constant() || then == otherwise)
    return linear({{is_zero(condition) ? otherwise : then}}, 0, modulus);
  if (is_zero(otherwise)) return linear({{product({{condition}, {then}})}}, 0, modulus);
  if (is_zero(then)) return linear({{product({{opposite(condition)}, {otherwise}})}}, 0, modulus);
  return select_among({condition}, {then, otherwise});
}

NodeId Graph::select_among(const std::vector<NodeId>& conditions, const std::vector<NodeId>& values) {
  Node result{.kind = NodeKind::select, .range = nodes_[values.back()].range};
  for (const NodeId value : values) result.modulus = std::max(result.modulus, nodes_[value].modulus);
  for (std::size_t arm = 0; arm < conditions.size(); ++arm) {
    if (nodes_[conditions[arm]].range.highest == 0) continue;
    if (nodes_[conditions[arm]].is_constant()) return linear({{values[arm]}}, 0, result.modulus);
    result.terms.insert(result.terms.end(), {{conditions[arm]}, {values[arm]}});
    result.range = result.range.joined(nodes_[values[arm]].range);
  }
  if (result.terms.empty()) return linear({{values.back()}}, 0, result.modulus);
  result.terms.push_back({values.back()});
  return add(std::move(result));
}

/// It undoes what `equal`, `less` and `opposite` make.
std::optional<Graph::RangeTest> Graph::as_range_test(NodeId condition) {
  const bool is_opposite = nodes_[condition].kind == NodeKind::linear;
  const Node& test = nodes_[is_opposite ? opposite(condition) : condition];
  NodeId gap = 0;
  Range values;
  if (test.kind == NodeKind::equal && !is_opposite) {
    gap = linear({{test.terms[0].node}, {test.terms[1].node, -1}});
  } else if (test.kind == NodeKind::slice && test.width == 1 && !test.is_signed) {
    gap = test.terms[0].node;
    const Range& range = nodes_[gap].range;
    if (range.lowest >= 0 || test.position + 1 < range.type().bits) return std::nullopt;
    values = is_opposite ? Range{0, range.highest} : Range{range.lowest, -1};
  } else {
    return std::nullopt;
  }
  const Node& sum = nodes_[gap];
  if (sum.modulus != 0 || sum.is_constant()) return std::nullopt;
  if (sum.kind != NodeKind::linear) return RangeTest{gap, values};
  const int sign = sgn(sum.terms[0].factor);
  std::vector<Term> terms = sum.terms;
  for (Term& term : terms) term.factor *= sign;
  return RangeTest{linear(terms),
                   (values + Range{-sum.whole_constant(), -sum.whole_constant()}) * Range{sign, sign}};
}

/// Tests of one value need no product if each either excludes all before it or takes them in, as in a table
/// of codes or of rising thresholds.
std::optional<std::vector<NodeId>> Graph::first_of_range_tests(const std::vector<NodeId>& conditions) {
  std::vector<RangeTest> earlier;
  std::vector<Term> covered;
  std::vector<NodeId> firsts;
  for (const NodeId condition : conditions) {
    firsts.push_back(condition);
    if (nodes_[condition].range.highest == 0) continue;
    const std::optional<RangeTest> test = as_range_test(condition);
    if (!test || (!earlier.empty() && test->subject != earlier[0].subject)) return std::nullopt;
    if (std::ranges::any_of(
            earlier, [&](const RangeTest& other) { return test->values.within(other.values).size() > 0; })) {
      if (!std::ranges::all_of(earlier,
                               [&](const RangeTest& other) { return test->values.holds(other.values); }))
        return std::nullopt;
      covered.push_back({condition});
      firsts.back() = narrowed(linear(std::exchange(covered, {})), {0, 1});
    }
    earlier.push_back(*test);
    covered.push_back({condition, -1});
  }
  return firsts;
}

std::vector<NodeId> Graph::first_of(const std::vector<NodeId>& conditions) {
  if (std::optional<std::vector<NodeId>> firsts = first_of_range_tests(conditions)) return std::move(*firsts);
  // Whether none holds up to each, as a parallel prefix (Sklansky 1960).
  std::vector<NodeId> none;
  none.reserve(conditions.size());
  for (const NodeId condition : conditions) none.push_back(opposite(condition));
  for (std::size_t half = 1; half < none.size(); half *= 2)
    for (std::size_t index = half; index < none.size(); ++index)
      if ((index & half) != 0) none[index] = product({{none[index]}, {none[index / half * half - 1]}});
  std::vector<NodeId> firsts;
  firsts.reserve(none.size());
  for (std::size_t index = 0; index < none.size(); ++index)
    firsts.push_back(narrowed(linear({{index == 0 ? one_ : none[index - 1]}, {none[index], -1}}), {0, 1}));
  return firsts;
}

}  // namespace hetool::language
