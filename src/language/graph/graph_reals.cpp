#include "language/graph/graph_reals.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace hetool::real {
namespace {

using Kind = Node::Kind;

constexpr std::size_t kMaxNodes = std::size_t{1} << 17;
/// Nodes and terms, those that turn out to be known included.
constexpr std::size_t kMaxRealSteps = std::size_t{1} << 22;
/// A sum with more terms stays one term of the sums that use it, or a chain of them would grow as a square.
constexpr std::size_t kMostMergedTerms = 64;

/// A power of a constant could fill the memory, so fractions of more bits are left as operations.
constexpr std::size_t kMostFoldedBits = 4096;

bool can_fold(const mpq_class& a, const mpq_class& b) {
  const auto bits = [](const mpq_class& value) {
    return bit_length(value.get_num()) + bit_length(value.get_den());
  };
  return a == 1 || b == 1 || bits(a) + bits(b) <= kMostFoldedBits;
}

std::optional<mpq_class> short_fraction(const Real& value) {
  if (value != 0 && abs(value) < Real::scaled(1, -static_cast<long>(kMostFoldedBits))) return std::nullopt;
  return value.to_fraction();
}

/// The value of a node whose range leaves it only one.
std::optional<mpq_class> only_value(const Node& node) {
  return node.range.is_single() && !node.is_constant() ? short_fraction(node.range.lowest) : std::nullopt;
}

}  // namespace

bool Graph::ByOperation::operator()(const Node& a, const Node& b) const {
  const auto key = [](const Node& node) {
    return std::tie(node.kind, node.source, node.function, node.terms);
  };
  const std::strong_ordering order = key(a) <=> key(b);
  return order != 0 ? order < 0 : a.constant < b.constant;
}

void Graph::take_steps(std::size_t steps) {
  steps_ += steps;
  if (steps_ > kMaxRealSteps)
    throw Unplaced(
        fmt::format("written out in full, the program takes over {} steps on reals", kMaxRealSteps),
        "split it into several");
}

Id Graph::add(Node node) {
  take_steps(1 + node.terms.size());
  if (node.range.magnitude() > kLargestReal / 2)
    throw Unplaced(fmt::format("this may be larger than {}, the limit", kLargestReal / 2),
                   "give the columns narrower ranges");
  if (const std::optional<mpq_class> value = only_value(node)) return constant(*value);
  if (nodes_.size() == kMaxNodes)
    throw Unplaced(fmt::format("a program has at most {} operations on reals", kMaxNodes),
                   "split it into several");
  for (const Term& term : node.terms) {
    node.per_row = node.per_row || (nodes_[term.node].per_row && node.kind != Kind::mean);
    node.encrypted = node.encrypted || nodes_[term.node].encrypted;
  }
  const auto [entry, is_new] = known_.try_emplace(node, nodes_.size());
  if (!is_new) return narrowed(entry->second, node.range);
  nodes_.push_back(std::move(node));
  return entry->second;
}

Id Graph::narrowed(Id value, const Interval& range) {
  Node& node = nodes_[value];
  if (!node.is_constant()) node.range = node.range.within(range);
  const std::optional<mpq_class> only = only_value(node);
  return only ? constant(*only) : value;
}

Id Graph::centred(Id value) {
  return linear({{value}}, -short_fraction(nodes_[value].range.centre()).value_or(0));
}

Interval Graph::range_of_sum(const std::vector<Term>& terms, const mpq_class& constant) const {
  Interval range = Interval::around(constant);
  for (const Term& term : terms) range = range + nodes_[term.node].range * Interval::around(term.weight);
  return range;
}

bool Graph::merge(const Term& term, std::map<Id, mpq_class>& weights, mpq_class& constant) {
  const Node& operand = nodes_[term.node];
  const auto is_short = [&term](const Term& inner) { return can_fold(term.weight, inner.weight); };
  if (operand.kind != Kind::linear || operand.terms.size() > kMostMergedTerms ||
      !std::ranges::all_of(operand.terms, is_short) || !can_fold(term.weight, operand.constant) ||
      (constant != 0 && !can_fold(constant, operand.constant)))
    return false;
  take_steps(operand.terms.size());
  constant += term.weight * operand.constant;
  for (const Term& inner : operand.terms) weights[inner.node] += term.weight * inner.weight;
  return true;
}

Id Graph::linear(const std::vector<Term>& terms, const mpq_class& constant) {
  Node sum{.constant = constant};
  std::map<Id, mpq_class> weights;
  for (const Term& term : terms)
    if (!merge(term, weights, sum.constant)) weights[term.node] += term.weight;
  for (const auto& [node, weight] : weights)
    if (weight != 0) sum.terms.push_back({node, weight});
  sum.range = range_of_sum(sum.terms, sum.constant);
  if (!sum.terms.empty()) sum.range = sum.range.within(range_of_sum(terms, constant));
  const bool is_copy = sum.terms.size() == 1 && sum.terms[0].weight == 1 && sum.constant == 0;
  return is_copy ? narrowed(sum.terms[0].node, sum.range) : add(std::move(sum));
}

Id Graph::product(const std::vector<Id>& factors) {
  Node result{.kind = Kind::product, .range = {1, 1}};
  mpq_class weight = 1;
  for (const Id id : factors) {
    const Node& factor = nodes_[id];
    const bool is_multiple = factor.kind == Kind::linear && factor.terms.size() == 1 && factor.constant == 0;
    const mpq_class& own = is_multiple ? factor.terms[0].weight : factor.constant;
    const bool folds = (is_multiple || factor.is_constant()) && can_fold(weight, own);
    if (folds) weight *= own;
    if (!folds || is_multiple) result.terms.push_back({folds ? factor.terms[0].node : id});
  }
  if (weight == 0 || result.terms.empty()) return constant(weight);
  if (result.terms.size() == 1) return linear({{result.terms[0].node, weight}});

  // Public factors are multiplied in the clear.
  const auto clear =
      std::ranges::partition(result.terms, [this](const Term& term) { return nodes_[term.node].encrypted; });
  if (clear.size() > 1 && clear.size() < result.terms.size()) {
    std::vector<Id> ids;
    for (const Term& term : clear) ids.push_back(term.node);
    result.terms.erase(clear.begin(), clear.end());
    result.terms.push_back({product(ids)});
  }
  std::ranges::sort(result.terms);
  for (std::size_t index = 0; index < result.terms.size(); ++index) {
    const Interval& range = nodes_[result.terms[index].node].range;
    const bool is_square = index + 1 < result.terms.size() && result.terms[index] == result.terms[index + 1];
    result.range = result.range * (is_square ? range.squared() : range);
    index += is_square ? 1 : 0;
  }
  return linear({{add(std::move(result)), weight}});
}

Id Graph::power(Id base, mpz_class exponent) {
  std::vector<Id> squares;
  while (exponent != 0) {
    if (mpz_odd_p(exponent.get_mpz_t()) != 0) squares.push_back(base);
    exponent >>= 1;
    if (exponent != 0) base = product({base, base});
  }
  return product(squares);
}

Id Graph::mean(Id value) {
  if (!nodes_[value].per_row) return value;
  return add({.kind = Kind::mean, .terms = {{value}}, .range = nodes_[value].range});
}

Id Graph::function(Function function, Id argument) {
  const Interval values = image(function, nodes_[argument].range);
  if (function == Function::inv && nodes_[argument].is_constant())
    return constant(1 / nodes_[argument].constant);
  return add({.kind = Kind::function, .terms = {{argument}}, .function = function, .range = values});
}

Id Graph::assumed(Id value, const Interval& range) {
  return add({.kind = Kind::assumed, .terms = {{value}}, .range = nodes_[value].range.within(range)});
}

}  // namespace hetool::real
