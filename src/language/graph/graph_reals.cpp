#include <algorithm>

#include "language/graph/graph.h"

namespace hetool::language {
namespace {

using NodeKind = Node::Kind;

constexpr std::size_t kMostFoldedBits = 4096;

}  // namespace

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

NodeId Graph::real_input(std::size_t column, const Interval& range, bool encrypted) {
  return add({.kind = NodeKind::input,
              .is_real = true,
              .column = column,
              .interval = range,
              .per_row = true,
              .encrypted = encrypted});
}

NodeId Graph::to_real(NodeId integer) {
  const Node& node = nodes_[integer];
  if (node.is_constant()) return real_constant(node.constant);
  return add({.kind = NodeKind::to_real, .is_real = true, .terms = {{integer}}, .interval = node.bounds()});
}

NodeId Graph::real_narrowed(NodeId value, const Interval& range) {
  Node& node = nodes_[value];
  if (!node.is_constant() && !node.is_deferred) node.interval = node.interval.within(range);
  const std::optional<mpq_class> only = only_value(node);
  return only ? real_constant(*only) : value;
}

Interval Graph::interval_of_sum(const std::vector<Term>& terms, const mpq_class& constant) const {
  Interval range = Interval::around(constant);
  for (const Term& term : terms) range = range + nodes_[term.node].interval * Interval::around(term.factor);
  return range;
}

NodeId Graph::real_linear(const std::vector<Term>& terms, const mpq_class& constant) {
  return add_sum({.is_real = true, .constant = constant}, terms);
}

/// A square has its factor twice, since each power of a real is a value of its own.
NodeId Graph::real_product(const std::vector<NodeId>& factors) {
  Node result{.kind = NodeKind::product, .is_real = true, .interval = {1, 1}};
  mpq_class weight = 1;
  for (const NodeId id : factors) {
    const Node& factor = nodes_[id];
    const mpq_class& own = factor.is_multiple() ? factor.terms[0].factor : factor.constant;
    const bool folds = (factor.is_multiple() || factor.is_constant()) && can_fold(weight, own);
    if (folds) weight *= own;
    if (!folds || factor.is_multiple()) result.terms.push_back({folds ? factor.terms[0].node : id});
  }
  const auto is_deferred = [this](const Term& term) { return nodes_[term.node].is_deferred; };
  if (result.terms.empty() || (weight == 0 && std::ranges::none_of(result.terms, is_deferred)))
    return real_constant(weight);
  if (result.terms.size() == 1) return real_linear({{result.terms[0].node, weight}});

  // Public factors are multiplied in the clear.
  const auto clear =
      std::ranges::partition(result.terms, [this](const Term& term) { return nodes_[term.node].encrypted; });
  if (clear.size() > 1 && clear.size() < result.terms.size()) {
    std::vector<NodeId> ids;
    for (const Term& term : clear) ids.push_back(term.node);
    result.terms.erase(clear.begin(), clear.end());
    result.terms.push_back({real_product(ids)});
  }
  std::ranges::sort(result.terms, {}, &Term::node);
  for (std::size_t index = 0; index < result.terms.size(); ++index) {
    const Interval& range = nodes_[result.terms[index].node].interval;
    const bool is_square = index + 1 < result.terms.size() && result.terms[index] == result.terms[index + 1];
    result.interval = result.interval * (is_square ? range.squared() : range);
    index += is_square ? 1 : 0;
  }
  const NodeId product = add(std::move(result));
  return weight == 1 ? product : real_linear({{product, weight}});
}

NodeId Graph::real_power(NodeId base, mpz_class exponent) {
  std::vector<NodeId> squares;
  while (exponent != 0) {
    if (mpz_odd_p(exponent.get_mpz_t()) != 0) squares.push_back(base);
    exponent >>= 1;
    if (exponent == 0) break;
    // A huge exponent takes thousands of squares, and another power of the same base takes the same ones.
    const auto [square, is_new] = squares_.try_emplace(base);
    if (is_new)
      square->second = real_product({base, base});
    else
      take_steps(3, true);
    base = square->second;
  }
  return real_product(squares);
}

NodeId Graph::mean(NodeId value) {
  if (!nodes_[value].per_row) return value;
  if (nodes_[value].is_deferred) throw deferred_in_rows();
  return add(
      {.kind = NodeKind::mean, .is_real = true, .terms = {{value}}, .interval = nodes_[value].interval});
}

NodeId Graph::function(RealFunction function, NodeId argument, bool is_of_aggregates) {
  Node result{.kind = NodeKind::function, .is_real = true, .terms = {{argument}}, .function = function};
  try {
    if (!nodes_[argument].is_deferred) result.interval = image(function, nodes_[argument].interval);
  } catch (const Error& failure) {
    if (!is_of_aggregates) throw error(failure.what(), failure.hint());
    result.is_deferred = true;
  }
  if (is_of_aggregates && result.interval.magnitude() > kLargestReal / 2) result.is_deferred = true;
  if (function == RealFunction::inv && nodes_[argument].is_constant() && !result.is_deferred)
    return real_constant(1 / nodes_[argument].constant);
  return add(std::move(result));
}

NodeId Graph::rough_function(RealFunction function, NodeId argument, std::size_t bits) {
  const Real most = 1 + Real::scaled(1, -static_cast<long>(bits));
  return add({.kind = NodeKind::function,
              .is_real = true,
              .terms = {{argument}},
              .width = bits,
              .function = function,
              .interval = {-most, most}});
}

Error Graph::deferred_in_rows() const {
  return error(
      "this takes a quotient or a function of aggregates that may have no value, as for a divisor of 0; "
      "decrypt computes those, so no row can use one",
      "make it an output, decrypt it, and give it to a second program as a table of one row");
}

NodeId Graph::assumed(NodeId value, const Interval& range) {
  return add({.kind = NodeKind::assumed,
              .is_real = true,
              .terms = {{value}},
              .interval = nodes_[value].interval.within(range)});
}

}  // namespace hetool::language
