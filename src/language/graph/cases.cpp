#include "language/graph/cases.h"

#include <fmt/format.h>

namespace hetool::language {
namespace {

constexpr std::size_t kMostRuns = 4096;
constexpr std::size_t kMostTabulatedValues = std::size_t{1} << 17;

using Conditions = std::map<mpz_class, std::vector<Term>>;

Cases joined(Graph& graph, const Conditions& conditions) {
  Cases cases;
  for (const auto& [value, terms] : conditions) cases[value] = any_of_exclusive(graph, terms);
  return cases;
}

bool is_affine(const Node& node) {
  return node.kind == Node::Kind::linear && node.terms.size() == 1 && node.modulus == 0;
}

mpz_class apply_affine(const Node& node, const mpz_class& value) {
  return node.terms[0].whole_factor() * value + node.whole_constant();
}

std::optional<Cases> cases_of_choice(Graph& graph, const Node& node, std::size_t most_values) {
  Conditions conditions;
  std::vector<Term> earlier;
  for (std::size_t arm = 0; arm < node.terms.size(); arm += 2) {
    const bool is_last = arm + 1 == node.terms.size();
    const std::optional<Cases> inner = cases_of(graph, node.terms[is_last ? arm : arm + 1].node, most_values);
    if (!inner) return std::nullopt;
    const NodeId taken = is_last ? graph.opposite(any_of_exclusive(graph, earlier)) : node.terms[arm].node;
    earlier.push_back({taken});
    for (const auto& [value, condition] : *inner)
      conditions[value].push_back({graph.product({{taken}, {condition}})});
  }
  return joined(graph, conditions);
}

}  // namespace

NodeId any_of_exclusive(Graph& graph, const std::vector<Term>& conditions) {
  return graph.narrowed(graph.linear(conditions), {0, 1});
}

std::optional<Cases> cases_of(Graph& graph, NodeId node, std::size_t most_values) {
  const Node& own = graph[node];
  graph.take_steps(1 + own.terms.size());
  if (own.is_constant()) return Cases{{own.whole_constant(), graph.one()}};
  if (own.kind == Node::Kind::select)
    if (std::optional<Cases> cases = cases_of_choice(graph, own, most_values)) return cases;
  Cases cases;
  if (const std::optional<Cases> inner =
          is_affine(own) ? cases_of(graph, own.terms[0].node, most_values) : std::nullopt) {
    for (const auto& [value, condition] : *inner) cases[apply_affine(own, value)] = condition;
    return cases;
  }
  const Range range = own.range;
  if (range.size() > most_values) return std::nullopt;
  for (mpz_class value = range.lowest; value <= range.highest; ++value)
    cases[value] = graph.equal(node, graph.constant(value));
  return cases;
}

NodeId value_of(Graph& graph, const Cases& cases) {
  std::vector<NodeId> conditions;
  std::vector<NodeId> values;
  for (const auto& [value, condition] : cases) {
    conditions.push_back(condition);
    values.push_back(graph.constant(value));
  }
  conditions.pop_back();
  return graph.select_among(conditions, values);
}

NodeId tabulate(Graph& graph, NodeId node, const std::function<mpz_class(const mpz_class&)>& function,
                bool is_monotone) {
  const Node& own = graph[node];
  if (is_affine(own))
    return tabulate(
        graph, own.terms[0].node, [&](const mpz_class& value) { return function(apply_affine(own, value)); },
        is_monotone);
  Conditions conditions;
  if (const std::optional<Cases> cases = cases_of(graph, node)) {
    for (const auto& [value, condition] : *cases) conditions[function(value)].push_back({condition});
    return value_of(graph, joined(graph, conditions));
  }

  const Range range = own.range;
  const auto too_many = [&graph] {
    return graph.error(
        fmt::format(
            "over the range of its argument, this may change more than {} times, and each takes a comparison",
            kMostRuns),
        "narrow the column's range, or apply it to an aggregate");
  };
  if (!is_monotone && range.size() > kMostTabulatedValues) throw too_many();
  std::size_t runs = 0;
  for (mpz_class first = range.lowest, last; first <= range.highest; first = last + 1) {
    if (++runs > kMostRuns) throw too_many();
    const mpz_class result = function(last = first);
    const auto goes_on_to = [&](const mpz_class& value) {
      return value <= range.highest && function(value) == result;
    };
    for (mpz_class step = mpz_class(1) << (is_monotone ? bit_length(range.size()) : 0); step > 0; step /= 2)
      while (goes_on_to(last + step)) last += step;
    const auto below = [&](const mpz_class& value) { return graph.less(node, graph.constant(value)); };
    if (first == last)
      conditions[result].push_back({graph.equal(node, graph.constant(first))});
    else
      conditions[result].insert(conditions[result].end(), {{below(last + 1)}, {below(first), -1}});
  }
  return value_of(graph, joined(graph, conditions));
}

}  // namespace hetool::language
