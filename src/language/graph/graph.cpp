#include "language/graph/graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "os/memory_limits.h"

namespace hetool::language {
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

auto operation_of(const Node& node) {
  return std::tie(node.kind, node.is_real, node.modulus, node.column, node.position, node.width,
                  node.is_signed, node.function, node.constant, node.terms);
}

std::size_t hash_of(const Node& node) {
  std::size_t hash = 0;
  const auto mix = [&hash](std::size_t word) { hash = (hash ^ word) * 0x9e3779b97f4a7c15 + (hash >> 29); };
  const auto mix_number = [&mix](const mpq_class& number) {
    mix(sgn(number));
    for (const mpz_srcptr part : {number.get_num_mpz_t(), number.get_den_mpz_t()})
      for (const mp_limb_t limb : std::span(mpz_limbs_read(part), mpz_size(part))) mix(limb);
  };
  for (const std::size_t word : {static_cast<std::size_t>(node.kind), node.column, node.position, node.width})
    mix(word);
  mix_number(node.constant);
  for (const Term& term : node.terms) {
    mix(term.node);
    mix_number(term.factor);
  }
  return hash;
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

Graph::Graph(const Query& query, const Range& rows)
    : query_(&query), count_(add({.kind = NodeKind::count, .range = rows})), one_(constant(1)) {}

Error Graph::too_large(const mpz_class& bits, std::size_t limit) const {
  return error(
      fmt::format("this may need {} bits, and the limit is {}", bits.get_str(), limit),
      "give the columns narrower types; if wrapping round is meant, use a cast such as u64(x), or the "
      "type mod");
}

void Graph::take_steps(std::size_t steps, bool on_reals) {
  foresee_steps(steps, on_reals);
  (on_reals ? real_work_ : exact_work_).steps += steps;
}

void Graph::foresee_steps(std::size_t steps, bool on_reals) const {
  const std::size_t most = on_reals ? kMaxRealSteps : kMaxSteps;
  if (this->steps(on_reals) + steps > most)
    throw error(fmt::format("written out in full, the program takes over {} steps{}", most,
                            on_reals ? " on reals" : ""),
                on_reals ? "split it into several" : "split it into several, or use enums with fewer words");
}

std::optional<mpq_class> Graph::only_value(const Node& node) {
  if (node.is_constant()) return std::nullopt;
  if (node.is_real) return node.interval.is_single() ? short_fraction(node.interval.lowest) : std::nullopt;
  return node.range.is_single() ? std::optional<mpq_class>(node.range.lowest) : std::nullopt;
}

NodeId Graph::add(Node node) {
  os::watch_memory("analysing the program");
  if (node.modulus != 0 && !node.is_constant()) node.range = {0, node.modulus - 1};
  for (const Term& term : node.terms) node.is_deferred = node.is_deferred || nodes_[term.node].is_deferred;
  if (node.is_deferred)
    node.interval = {-kLargestReal / 2, kLargestReal / 2};
  else if (node.is_real && node.interval.magnitude() > kLargestReal / 2)
    throw error(fmt::format("this may be larger than {}, the limit", kLargestReal / 2),
                "give the columns narrower ranges");
  if (const std::optional<mpq_class> value = only_value(node))
    return add_sum({.is_real = node.is_real, .constant = *value}, {});

  std::size_t bits = bit_length(node.range.magnitude());
  for (const Term& term : node.terms) {
    const Node& operand = nodes_[term.node];
    node.per_row =
        node.per_row || (operand.per_row && node.kind != NodeKind::total && node.kind != NodeKind::mean);
    node.encrypted = node.encrypted || operand.encrypted;
    if (node.is_real) continue;
    node.height = std::max(node.height, operand.height + 1);
    bits = std::max(bits, bit_length(term.whole_factor()));
  }
  take_steps((1 + node.terms.size()) * (1 + bits / 8 / kBytesInStep), node.is_real);
  // The difference of two of the widest values is the way to compare them.
  if (bits > kMaxWorkingBits + 1) throw too_large(bits, kMaxWorkingBits);
  if (node.height > kMaxHeight)
    throw error(fmt::format("a program has at most {} operations in a row", kMaxHeight),
                "split it into several, or write it as a netlist");

  const std::size_t hash = hash_of(node);
  for (auto [entry, end] = known_.equal_range(hash); entry != end; ++entry)
    if (operation_of(nodes_[entry->second]) == operation_of(node)) return narrowed_to(entry->second, node);
  const std::size_t most = node.is_real ? kMaxRealNodes : kMaxNodes;
  if (++(node.is_real ? real_work_ : exact_work_).nodes > most)
    throw error(fmt::format("a program has at most {} operations{}", most, node.is_real ? " on reals" : ""),
                "split it into several");
  node.place = place_;
  nodes_.push_back(std::move(node));
  return known_.emplace(hash, nodes_.size() - 1)->second;
}

NodeId Graph::narrowed_to(NodeId value, const Node& known) {
  return known.is_real ? real_narrowed(value, known.interval) : narrowed(value, known.range);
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
  for (const Term& term : terms) {
    const Range& own = nodes_[term.node].range;
    const bool flips = term.factor < 0;
    mpz_addmul(range.lowest.get_mpz_t(), term.factor.get_num_mpz_t(),
               (flips ? own.highest : own.lowest).get_mpz_t());
    mpz_addmul(range.highest.get_mpz_t(), term.factor.get_num_mpz_t(),
               (flips ? own.lowest : own.highest).get_mpz_t());
  }
  return range;
}

NodeId Graph::linear(const std::vector<Term>& terms, const mpz_class& constant, Word modulus) {
  return add_sum({.constant = constant, .modulus = modulus}, terms);
}

NodeId Graph::add_sum(Node sum, const std::vector<Term>& terms) {
  const mpq_class constant = sum.constant;
  std::map<NodeId, mpq_class> weights;
  for (const Term& term : terms) {
    const Node& operand = nodes_[term.node];
    sum.modulus = std::max(sum.modulus, operand.modulus);
    const auto stays_short = [&] {
      return std::ranges::all_of(
                 operand.terms, [&term](const Term& inner) { return can_fold(term.factor, inner.factor); }) &&
             can_fold(term.factor, operand.constant) &&
             (sum.constant == 0 || can_fold(sum.constant, operand.constant));
    };
    if (operand.kind != NodeKind::linear || operand.terms.size() > kMostMergedTerms ||
        (sum.is_real && !stays_short())) {
      weights[term.node] += term.factor;
      continue;
    }
    take_steps(operand.terms.size(), sum.is_real);
    sum.constant += term.factor * operand.constant;
    for (const Term& inner : operand.terms) weights[inner.node] += term.factor * inner.factor;
  }
  if (sum.modulus != 0) sum.constant = residue_of(sum.whole_constant(), sum.modulus);
  for (auto& [node, weight] : weights) {
    if (sum.modulus != 0) weight = least_residue(weight.get_num(), sum.modulus);
    // What may have no value does not cancel.
    if (weight != 0 || nodes_[node].is_deferred) sum.terms.push_back({node, std::move(weight)});
  }

  // Merging shows what cancels, but hides what was known of the parts.
  const bool keeps_parts = sum.modulus == 0 && !sum.terms.empty();
  if (sum.is_real) {
    sum.interval = interval_of_sum(sum.terms, sum.constant);
    if (keeps_parts) sum.interval = sum.interval.within(interval_of_sum(terms, constant));
  } else {
    sum.range = range_of_sum(sum.terms, sum.whole_constant());
    if (keeps_parts) sum.range = sum.range.within(range_of_sum(terms, constant.get_num()));
  }
  const bool is_copy =
      sum.is_multiple() && sum.terms[0].factor == 1 && nodes_[sum.terms[0].node].modulus == sum.modulus;
  return is_copy ? narrowed_to(sum.terms[0].node, sum) : add(std::move(sum));
}

Range Graph::range_of_product(const std::vector<Term>& factors) const {
  Range range{1, 1};
  for (const Term& factor : factors) {
    const Range& base = nodes_[factor.node].range;
    const mpz_class& exponent = factor.whole_factor();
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
    const bool is_multiple = factor.is_multiple();
    if (is_multiple || factor.is_constant())
      constants.push_back({is_multiple ? constant(factor.terms[0].whole_factor()) : id, exponent});
    if (!factor.is_constant()) exponents[is_multiple ? factor.terms[0].node : id] += exponent.get_num();
  }
  mpz_class scale = result.modulus == 0 ? range_of_product(constants).lowest : 1;
  if (result.modulus != 0)
    for (const auto& [id, exponent] : constants)
      scale = residue_of(scale * power(nodes_[id].whole_constant(), exponent.get_num(), result.modulus),
                         result.modulus);
  if (scale == 0 || exponents.empty()) return constant(scale, result.modulus);

  for (const auto& [id, exponent] : exponents)
    result.terms.push_back({id, nodes_[id].range.is_boolean() ? mpz_class(1) : exponent});
  const Word modulus = result.modulus;
  if (result.terms.size() == 1 && result.terms[0].factor == 1)
    return linear({{result.terms[0].node, scale}}, 0, modulus);
  if (modulus == 0) result.range = range_of_product(result.terms);
  return linear({{add(std::move(result)), scale}});
}

NodeId Graph::common(NodeId value) {
  const Node& node = nodes_[value];
  if (!node.per_row || nodes_[count_].range.highest == 1) return value;
  return add({.kind = NodeKind::total, .terms = {{value}}, .position = 1, .range = node.range});
}

NodeId Graph::total(NodeId value) {
  const Node& node = nodes_[value];
  if (!node.per_row || nodes_[count_].range.highest == 1) return product({{value}, {count_}});
  return add({.kind = NodeKind::total,
              .terms = {{value}},
              .modulus = node.modulus,
              .range = node.range * nodes_[count_].range});
}

}  // namespace hetool::language
