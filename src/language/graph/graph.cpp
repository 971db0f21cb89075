#include "language/graph/graph.h"

#include <fmt/format.h>

#include <algorithm>

namespace hetool::program {
namespace {

using NodeKind = Node::Kind;

/// A sum with more terms stays one term of the sums that use it, or a chain of them would grow as a square.
constexpr std::size_t kMostMergedTerms = 64;

mpz_class residue_of(const mpz_class& value, Word modulus) {
  return modulus == 0 ? value : mpz_class(mpz_fdiv_ui(value.get_mpz_t(), modulus));
}

/// The powers of 0, 1 and -1 are the same as for a small exponent.
unsigned long usable(const mpz_class& exponent) {
  return exponent > kMaxWorkingBits ? 2 + mpz_fdiv_ui(exponent.get_mpz_t(), 2) : exponent.get_ui();
}

}  // namespace

mpz_class power(const mpz_class& base, const mpz_class& exponent, Word modulus) {
  mpz_class result;
  if (modulus == 0)
    mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), usable(exponent));
  else
    mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), mpz_class(modulus).get_mpz_t());
  return result;
}

Graph::Graph(const Program& program, const Range& rows)
    : program_(&program), count_(add({.kind = NodeKind::count, .range = rows})), one_(constant(1)) {}

bool Graph::ByOperation::operator()(const Node& a, const Node& b) const {
  const auto key = [](const Node& node) {
    return std::tie(node.kind, node.modulus, node.column, node.position, node.width, node.is_signed);
  };
  if (key(a) != key(b)) return key(a) < key(b);
  if (a.constant != b.constant) return a.constant < b.constant;
  return std::lexicographical_compare(a.terms.begin(), a.terms.end(), b.terms.begin(), b.terms.end());
}

Error Graph::too_large(const mpz_class& bits, std::size_t limit) const {
  return error(
      fmt::format("this may need {} bits, and the limit is {}", bits.get_str(), limit),
      "give the columns narrower types; if wrapping round is meant, use a cast such as u64(x), or the "
      "type mod");
}

void Graph::take_steps(std::size_t steps) {
  steps_ += steps;
  if (steps_ > kMaxSteps)
    throw error(fmt::format("written out in full, the program takes over {} steps", kMaxSteps),
                "split it into several, or use enums with fewer words");
}

NodeId Graph::add(Node node) {
  if (node.modulus != 0 && !node.is_constant()) node.range = {0, node.modulus - 1};
  if (node.range.is_single() && !node.is_constant()) return constant(node.range.lowest);
  std::size_t bits = bit_length(node.range.magnitude());
  for (const Term& term : node.terms) {
    const Node& operand = nodes_[term.node];
    node.per_row = node.per_row || (operand.per_row && node.kind != NodeKind::total);
    node.encrypted = node.encrypted || operand.encrypted;
    node.height = std::max(node.height, operand.height + 1);
    bits = std::max(bits, bit_length(term.factor));
  }
  take_steps((1 + node.terms.size()) * (1 + bits / 8 / kBytesInStep));
  // The difference of two of the widest values is the way to compare them.
  if (bits > kMaxWorkingBits + 1) throw too_large(bits, kMaxWorkingBits);
  if (node.height > kMaxHeight || nodes_.size() == kMaxNodes)
    throw error(node.height > kMaxHeight
                    ? fmt::format("a program has at most {} operations in a row", kMaxHeight)
                    : fmt::format("a program has at most {} operations", kMaxNodes),
                "split it into several, or write it as a netlist");
  node.place = place_;
  const auto [entry, is_new] = known_.try_emplace(node, nodes_.size());
  if (!is_new) return narrowed(entry->second, node.range);
  nodes_.push_back(std::move(node));
  return entry->second;
}

NodeId Graph::narrowed(NodeId value, const Range& range) {
  Node& node = nodes_[value];
  if (node.modulus != 0 || node.is_constant()) return value;
  node.range = node.range.within(range);
  return node.range.is_single() ? constant(node.range.lowest) : value;
}

NodeId Graph::input(std::size_t column, std::size_t wire, const Range& range, Word modulus, bool encrypted) {
  if (range.is_single()) return constant(range.lowest, modulus);
  return add({.kind = NodeKind::input,
              .modulus = modulus,
              .column = column,
              .position = wire,
              .range = range,
              .per_row = true,
              .encrypted = encrypted});
}

Range Graph::range_of_sum(const std::vector<Term>& terms, const mpz_class& constant) const {
  Range range{constant, constant};
  for (const Term& term : terms) range = range + nodes_[term.node].range * Range{term.factor, term.factor};
  return range;
}

NodeId Graph::linear(const std::vector<Term>& terms, const mpz_class& constant, Word modulus) {
  Node sum{.constant = constant, .modulus = modulus};
  std::map<NodeId, mpz_class> weights;
  for (const Term& term : terms) {
    const Node& operand = nodes_[term.node];
    sum.modulus = std::max(sum.modulus, operand.modulus);
    if (operand.kind != NodeKind::linear || operand.terms.size() > kMostMergedTerms) {
      weights[term.node] += term.factor;
      continue;
    }
    take_steps(operand.terms.size());
    sum.constant += term.factor * operand.constant;
    for (const Term& inner : operand.terms) weights[inner.node] += term.factor * inner.factor;
  }
  sum.constant = residue_of(sum.constant, sum.modulus);
  for (const auto& [node, weight] : weights)
    if (mpz_class least = least_residue(weight, sum.modulus); least != 0)
      sum.terms.push_back({node, std::move(least)});

  // Merging shows what cancels, but hides what was known of the parts.
  sum.range = range_of_sum(sum.terms, sum.constant);
  if (sum.modulus == 0) sum.range = sum.range.within(range_of_sum(terms, constant));
  const bool is_copy = sum.terms.size() == 1 && sum.terms[0].factor == 1 && sum.constant == 0 &&
                       nodes_[sum.terms[0].node].modulus == sum.modulus;
  return is_copy ? narrowed(sum.terms[0].node, sum.range) : add(std::move(sum));
}

Range Graph::range_of_product(const std::vector<Term>& factors) const {
  Range range{1, 1};
  for (const auto& [node, exponent] : factors) {
    const Range& base = nodes_[node].range;
    const mpz_class least_bits =
        bit_length(range.magnitude()) + exponent * (bit_length(base.magnitude() / 2));
    if (least_bits > kMaxWorkingBits) throw too_large(least_bits, kMaxWorkingBits);
    range = range * base.power(usable(exponent));
  }
  return range;
}

NodeId Graph::product(const std::vector<Term>& factors) {
  Node result{.kind = NodeKind::product};
  std::vector<Term> constants;
  std::map<NodeId, mpz_class> exponents;
  for (const auto& [id, exponent] : factors) {
    const Node& factor = nodes_[id];
    result.modulus = std::max(result.modulus, factor.modulus);
    if (exponent == 0) continue;
    const bool is_multiple =
        factor.kind == NodeKind::linear && factor.terms.size() == 1 && factor.constant == 0;
    if (is_multiple || factor.is_constant())
      constants.push_back({is_multiple ? constant(factor.terms[0].factor) : id, exponent});
    if (!factor.is_constant()) exponents[is_multiple ? factor.terms[0].node : id] += exponent;
  }
  mpz_class scale = result.modulus == 0 ? range_of_product(constants).lowest : 1;
  if (result.modulus != 0)
    for (const auto& [id, exponent] : constants)
      scale = residue_of(scale * power(nodes_[id].constant, exponent, result.modulus), result.modulus);
  if (scale == 0 || exponents.empty()) return constant(scale, result.modulus);

  for (const auto& [id, exponent] : exponents)
    result.terms.push_back({id, nodes_[id].range.is_boolean() ? 1 : exponent});
  const Word modulus = result.modulus;
  if (result.terms.size() == 1 && result.terms[0].factor == 1)
    return linear({{result.terms[0].node, scale}}, 0, modulus);
  if (modulus == 0) result.range = range_of_product(result.terms);
  return linear({{add(std::move(result)), scale}});
}

NodeId Graph::total(NodeId value) {
  const Node& node = nodes_[value];
  if (!node.per_row || nodes_[count_].range.highest == 1) return product({{value}, {count_}});
  return add({.kind = NodeKind::total,
              .terms = {{value}},
              .modulus = node.modulus,
              .range = node.range * nodes_[count_].range});
}

}  // namespace hetool::program
