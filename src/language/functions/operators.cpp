#include "language/functions/operators.h"

#include <algorithm>

namespace hetool::language {
namespace {

Value boolean(NodeId node) { return {.node = node, .type = ColumnType{}}; }

}  // namespace

NodeId Operators::truth(const Value& operand, std::string_view user) const {
  require(operand, user, {.residue = true, .hex = true});
  return graph_->opposite(graph_->equal(operand.node, graph_->constant(0)));
}

Value Operators::negation(const Value& operand) const {
  return boolean(graph_->opposite(truth(operand, "!")));
}

Value Operators::complement(const Value& operand) const {
  require(operand, "~", {.hex = true});
  if (!operand.type && operand.scope != Value::Scope::constant)
    throw error_at(operand, "~ flips the bits of a type, and this value has none",
                   "cast it, as in ~u16(a + b)");
  const mpz_class all_ones =
      operand.type && !operand.type->is_signed() ? Range::of(*operand.type).highest : -1;
  return {.node = graph_->linear({{operand.node, -1}}, all_ones), .type = operand.type};
}

Value Operators::add(const std::vector<std::string>& signs, std::vector<Value> operands) const {
  require_numbers(operands, signs.front());
  share_denominator(operands);
  std::vector<Term> terms{{operands[0].node}};
  for (std::size_t i = 0; i < signs.size(); ++i)
    terms.push_back({operands[i + 1].node, signs[i] == "-" ? -1 : 1});
  return {graph_->linear(terms), operands[0].denominator};
}

Value Operators::multiply(const std::vector<Value>& operands) const {
  require_numbers(operands, "*");
  std::vector<Term> numerators;
  std::vector<Term> denominators;
  for (const Value& operand : operands) {
    numerators.push_back({operand.node});
    if (operand.denominator) denominators.push_back({*operand.denominator});
  }
  return {graph_->product(numerators),
          denominators.empty() ? std::nullopt : std::optional(graph_->product(denominators))};
}

Value Operators::power(const Value& base, const Value& exponent) const {
  require_numbers({base}, "pow");
  require(exponent, "an exponent", {});
  const Node& count = (*graph_)[exponent.node];
  if (exponent.scope != Value::Scope::constant || count.constant < 0)
    throw error_at(exponent, "expected a literal exponent, 0 or more", "for a power of two, write 1 << x");
  Value result{graph_->product({{base.node, count.constant}})};
  if (base.denominator) result.denominator = graph_->product({{*base.denominator, count.constant}});
  return result;
}

Value Operators::compare(const std::string& sign, Value left, Value right) const {
  const bool is_equality = sign == "==" || sign == "!=";
  const bool has_words = left.is_word() || right.is_word();
  // A literal word that the other side lacks is a misspelling.
  if (is_equality && has_words)
    share_words(left, right, std::min(left.scope, right.scope) != Value::Scope::constant);
  std::vector<Value> sides{left, right};
  if (is_equality && (left.is_hex() || right.is_hex())) {
    for (const Value& side : sides) require(side, sign, {.hex = true});
    static_cast<void>(common_type(sides));
  } else if (!is_equality || !has_words) {
    require_numbers(sides, sign);
    for (const Value& side : sides) {
      require(side, sign, {.fraction = true, .residue = is_equality});
      if ((*graph_)[denominator_of(side)].range.lowest == 0)
        throw error_at(side, "this has no value for an empty group, so it cannot be compared",
                       "compare sums instead");
    }
    share_denominator(sides);
  }
  if (sign == ">" || sign == "<=") std::swap(sides[0], sides[1]);
  const NodeId holds =
      is_equality ? graph_->equal(sides[0].node, sides[1].node) : graph_->less(sides[0].node, sides[1].node);
  return boolean(sign == "==" || sign == "<" || sign == ">" ? holds : graph_->opposite(holds));
}

Value Operators::logical(const std::string& sign, const std::vector<Value>& operands) const {
  const auto by_de_morgan = [&](NodeId node) { return sign == "||" ? graph_->opposite(node) : node; };
  std::vector<Term> factors;
  factors.reserve(operands.size());
  for (const Value& operand : operands) factors.push_back({by_de_morgan(truth(operand, sign))});
  return boolean(by_de_morgan(graph_->product(factors)));
}

Value Operators::bitwise(const std::string& sign, const std::vector<Value>& operands) const {
  std::vector<NodeId> nodes;
  bool all_boolean = true;
  for (const Value& operand : operands) {
    require(operand, sign, {.hex = true});
    nodes.push_back(operand.node);
    all_boolean = all_boolean && (*graph_)[operand.node].range.is_boolean();
  }
  const Node::Kind kind = sign == "&"   ? Node::Kind::bit_and
                          : sign == "|" ? Node::Kind::bit_or
                                        : Node::Kind::bit_xor;
  // As a product, it can be rebalanced together with those around it.
  return {
      .node = all_boolean && sign != "^" ? logical(sign + sign, operands).node : graph_->bitwise(kind, nodes),
      .type = common_type(operands)};
}

NodeId Operators::shift_by(const std::string& sign, const Value& value, const mpz_class& amount) const {
  const ColumnType holder = (*graph_)[value.node].range.type();
  if (sign == ">>")
    return graph_->slice(value.node, std::min<mpz_class>(amount, holder.bits).get_ui(), holder.bits,
                         holder.is_signed());
  NodeId kept = value.node;
  if (value.is_hex()) {
    if (amount >= value.type.value().bits) return graph_->constant(0);
    kept = graph_->slice(kept, 0, value.type.value().bits - amount.get_ui(), false);
  }
  return graph_->product({{kept}, {graph_->constant(2), amount}});
}

Value Operators::shift(const std::string& sign, Value value, const Value& amount) const {
  require(value, sign, {.hex = true});
  require(amount, "the amount of a shift", {});
  const Range amounts = (*graph_)[amount.node].range;
  if (amounts.lowest < 0)
    throw error_at(amount, "the amount of a shift may be negative", "cast it, as in u3(k)");
  const Range before = (*graph_)[value.node].range;
  const bool grows = sign == "<<" && !value.is_hex();
  if (grows && amounts.highest > kMaxWorkingBits)
    throw graph_->too_large(amounts.highest + bit_length(before.magnitude()), kMaxWorkingBits);
  if (grows) value.type = std::nullopt;
  if (amounts.is_single()) return {.node = shift_by(sign, value, amounts.lowest), .type = value.type};

  for (std::size_t bit = 0; bit < bit_length(amounts.highest); ++bit)
    value.node = graph_->select(graph_->slice(amount.node, bit, 1, false),
                                shift_by(sign, value, mpz_class(1) << bit), value.node);
  if (grows)
    value.node = graph_->narrowed(value.node, before * Range{1, mpz_class(1) << amounts.highest.get_ui()});
  return {.node = value.node, .type = value.type};
}

Value Operators::conditional(const Value& condition, const Value& then, const Value& otherwise) const {
  const NodeId holds = truth(condition, "a condition");
  std::vector<Value> choices{then, otherwise};
  if (then.is_word() || otherwise.is_word()) {
    share_words(choices[0], choices[1], true);
  } else if (then.is_hex() || otherwise.is_hex()) {
    for (const Value& choice : choices) require(choice, "?:", {.hex = true});
  } else {
    require_numbers(choices, "?:");
  }
  Value result{.node = graph_->select(holds, choices[0].node, choices[1].node)};
  if (then.denominator || otherwise.denominator)
    result.denominator = graph_->select(holds, denominator_of(then), denominator_of(otherwise));
  else
    result.type = common_type(choices);
  return result;
}

Value Operators::cast(const ColumnType& type, const Value& operand) const {
  if (type.kind == ColumnType::Kind::boolean) return boolean(truth(operand, "bool"));
  if (type.kind == ColumnType::Kind::residue) {
    require(operand, "mod", {.residue = true, .hex = true});
    return {graph_->linear({{operand.node}}, 0, type.modulus)};
  }
  require(operand, type.to_string(), {.hex = true});
  return {.node = graph_->slice(operand.node, 0, type.bits, type.is_signed()), .type = type};
}

Value Operators::absolute(const Value& operand) const {
  require(operand, "abs", {.fraction = true});
  const NodeId negative = graph_->less(operand.node, graph_->constant(0));
  const NodeId size = graph_->select(negative, graph_->linear({{operand.node, -1}}), operand.node);
  return {graph_->narrowed(size, {0, (*graph_)[operand.node].range.magnitude()}), operand.denominator};
}

Value Operators::extreme(bool greatest, std::vector<Value> operands) const {
  for (const Value& operand : operands) require(operand, greatest ? "max" : "min", {.fraction = true});
  const std::optional<ColumnType> type = any_fraction(operands) ? std::nullopt : common_type(operands);
  share_denominator(operands);
  const auto pick = [greatest](const mpz_class& a, const mpz_class& b) {
    return greatest == (a < b) ? b : a;
  };
  // Each winner joins the end of the queue, which makes a balanced tree.
  std::vector<NodeId> queue;
  queue.reserve(2 * operands.size());
  for (const Value& operand : operands) queue.push_back(operand.node);
  for (std::size_t next = 0; next + 1 < queue.size(); next += 2) {
    const NodeId a = queue[next];
    const NodeId b = queue[next + 1];
    const NodeId winner = graph_->select(graph_->less(a, b), greatest ? b : a, greatest ? a : b);
    const Range first = (*graph_)[a].range;
    const Range second = (*graph_)[b].range;
    queue.push_back(
        graph_->narrowed(winner, {pick(first.lowest, second.lowest), pick(first.highest, second.highest)}));
  }
  return {queue.back(), operands[0].denominator, type};
}

}  // namespace hetool::language
