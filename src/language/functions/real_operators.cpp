#include "language/functions/real_operators.h"

#include <algorithm>

namespace hetool::language {

Value RealOperators::quotient(NodeId numerator, NodeId denominator, const Interval& range) const {
  const Node& divisor = (*graph_)[denominator];
  if (divisor.is_constant() && divisor.constant != 0) {
    const NodeId node =
        graph_->real_narrowed(graph_->real_linear({{numerator, 1 / divisor.constant}}), range);
    return {.node = node, .real = (*graph_)[node].interval};
  }
  if ((*graph_)[numerator].is_deferred)
    return {.node = numerator, .denominator = denominator, .real = (*graph_)[numerator].interval};
  return {.node = graph_->real_narrowed(numerator, range * Interval::of(divisor.range)),
          .denominator = denominator,
          .real = range};
}

Value RealOperators::constant(const mpq_class& value) const {
  return quotient(graph_->real_constant(value), graph_->one(), Interval::around(value));
}

Value RealOperators::as_real(const Value& operand) const {
  if (operand.real) return operand;
  operators_.require(operand, "a computation on reals", {.fraction = true});
  return quotient(graph_->to_real(operand.node), operators_.denominator_of(operand),
                  Interval::of((*graph_)[operand.node].range).joined({}));
}

Value RealOperators::add(const std::vector<std::string>& signs, const std::vector<Value>& operands) const {
  std::vector<NodeId> denominators;
  for (const Value& operand : operands)
    if (const NodeId own = denominator_of(operand); std::ranges::count(denominators, own) == 0)
      denominators.push_back(own);
  const auto product_without = [&](std::optional<NodeId> own) {
    std::vector<Term> factors;
    for (const NodeId denominator : denominators)
      if (denominator != own) factors.push_back({denominator});
    return graph_->product(factors);
  };
  std::vector<Term> terms;
  Interval range;
  for (const Value& operand : operands) {
    const int sign = !terms.empty() && signs[terms.size() - 1] == "-" ? -1 : 1;
    const NodeId missing = graph_->to_real(product_without(denominator_of(operand)));
    terms.push_back({graph_->real_product({numerator_of(operand), missing}), sign});
    range = range + range_of(operand) * sign;
  }
  return quotient(graph_->real_linear(terms), product_without(std::nullopt), range);
}

Value RealOperators::multiply(const std::vector<std::string>& signs,
                              const std::vector<Value>& operands) const {
  std::vector<NodeId> numerators;
  std::vector<Term> denominators;
  Interval range{1, 1};
  for (const Value& operand : operands) {
    const bool divides = !numerators.empty() && signs[numerators.size() - 1] == "/";
    const Value factor = divides ? function(RealFunction::inv, operand) : operand;
    numerators.push_back(numerator_of(factor));
    denominators.push_back({denominator_of(factor)});
    range = range * range_of(factor);
  }
  return quotient(graph_->real_product(numerators), graph_->product(denominators), range);
}

Value RealOperators::power(const Value& base, const Value& exponent) const {
  if (exponent.real || exponent.denominator || exponent.scope != Value::Scope::constant)
    throw graph_->query().error_at(exponent.place, "expected a whole number as the exponent",
                                   "for any other, write exp(k * log(x)), or sqrt(x)");
  operators_.require(exponent, "an exponent", {});
  const mpz_class count = (*graph_)[exponent.node].whole_constant();
  const Value factor = count < 0 ? function(RealFunction::inv, base) : base;
  const NodeId numerator = graph_->real_power(numerator_of(factor), abs(count));
  return quotient(numerator, graph_->product({{denominator_of(factor), mpz_class(abs(count))}}),
                  (*graph_)[numerator].interval.joined({}));
}

Value RealOperators::conditional(const Value& condition, const Value& then, const Value& otherwise) const {
  const Value gain =
      multiply({"*"}, {{operators_.truth(condition, "a condition")}, add({"-"}, {then, otherwise})});
  const Value choice = add({"+"}, {gain, otherwise});
  return quotient(numerator_of(choice), denominator_of(choice), range_of(then).joined(range_of(otherwise)));
}

NodeId RealOperators::divided(const Value& operand) const {
  const Value real = as_real(operand);
  if (!real.denominator) return real.node;
  if (operand.scope != Value::Scope::summary)
    throw graph_->query().error_at(
        operand.place, "a column of means or variances can only be added and multiplied",
        "take the function in the program that computes them, or decrypt them first");
  return graph_->real_product(
      {real.node, graph_->function(RealFunction::inv, graph_->to_real(*real.denominator), true)});
}

Value RealOperators::function(RealFunction function, const Value& operand) const {
  const NodeId node = graph_->function(function, divided(operand), operand.scope == Value::Scope::summary);
  return quotient(node, graph_->one(), (*graph_)[node].interval);
}

Value RealOperators::absolute(const Value& operand) const {
  const Interval range = range_of(operand);
  if (range.lowest >= 0) return as_real(operand);
  return range.highest <= 0 ? add({"-"}, {constant(0), operand}) : function(RealFunction::abs, operand);
}

/// The greater of two is their mean plus half their distance. Each winner joins the end of the queue, which
/// makes a balanced tree.
Value RealOperators::extreme(bool greatest, std::vector<Value> queue) const {
  const auto pick = [greatest](const Real& a, const Real& b) { return greatest == (a < b) ? b : a; };
  for (std::size_t next = 0; next + 1 < queue.size(); next += 2) {
    const Value a = queue[next];
    const Value b = queue[next + 1];
    Value gap = add({"-"}, {a, b});
    gap.scope = std::max(a.scope, b.scope);
    gap.place = a.place;
    const Value winner =
        multiply({"*"}, {constant({1, 2}), add({"+", greatest ? "+" : "-"}, {a, b, absolute(gap)})});
    queue.push_back(quotient(
        numerator_of(winner), denominator_of(winner),
        {pick(range_of(a).lowest, range_of(b).lowest), pick(range_of(a).highest, range_of(b).highest)}));
    queue.back().scope = gap.scope;
  }
  return queue.back();
}

}  // namespace hetool::language
