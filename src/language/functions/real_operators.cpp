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

Value RealOperators::function(RealFunction function, const Value& operand) const {
  if (as_real(operand).denominator)
    throw graph_->query().error_at(operand.place,
                                   "the mean or variance of a group can only be added and multiplied",
                                   "it is divided by the group's size at decryption; go on from there");
  const NodeId node = graph_->function(function, numerator_of(operand));
  return quotient(node, graph_->one(), (*graph_)[node].interval);
}

}  // namespace hetool::language
