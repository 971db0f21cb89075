#include "language/analysis/real_operators.h"

#include <algorithm>

#include "language/analysis/aggregates.h"

namespace hetool::program {

real::Id RealOperators::node_of(NodeId integer) const {
  const Node& node = (*graph_)[integer];
  if (node.is_constant()) return reals_->constant(node.constant);
  return reals_->leaf({.kind = real::Node::Kind::integer,
                       .source = integer,
                       .range = Interval::of(node.range),
                       .per_row = node.per_row,
                       .encrypted = node.encrypted});
}

Value RealOperators::quotient(real::Id numerator, NodeId denominator, const Interval& range) const {
  const Node& divisor = (*graph_)[denominator];
  if (divisor.is_constant() && divisor.constant != 0) {
    const real::Id node =
        reals_->narrowed(reals_->linear({{numerator, 1 / mpq_class(divisor.constant)}}), range);
    return {.real = Value::Approximate{node, (*reals_)[node].range}};
  }
  return {
      .denominator = denominator,
      .real = Value::Approximate{reals_->narrowed(numerator, range * Interval::of(divisor.range)), range}};
}

Value RealOperators::constant(const mpq_class& value) const {
  return quotient(reals_->constant(value), graph_->one(), Interval::around(value));
}

Value RealOperators::as_real(const Value& operand) const {
  if (operand.real) return operand;
  operators_.require(operand, "a computation on reals", {.fraction = true});
  return quotient(node_of(operand.node), operators_.denominator_of(operand),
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
  std::vector<real::Term> terms;
  Interval range;
  for (const Value& operand : operands) {
    const int sign = !terms.empty() && signs[terms.size() - 1] == "-" ? -1 : 1;
    const real::Id missing = node_of(product_without(denominator_of(operand)));
    terms.push_back({reals_->product({numerator_of(operand), missing}), sign});
    range = range + range_of(operand) * sign;
  }
  return quotient(reals_->linear(terms), product_without(std::nullopt), range);
}

Value RealOperators::multiply(const std::vector<std::string>& signs,
                              const std::vector<Value>& operands) const {
  std::vector<real::Id> numerators;
  std::vector<Term> denominators;
  Interval range{1, 1};
  for (const Value& operand : operands) {
    const bool divides = !numerators.empty() && signs[numerators.size() - 1] == "/";
    const Value factor = divides ? function(real::Function::inv, operand) : operand;
    numerators.push_back(numerator_of(factor));
    denominators.push_back({denominator_of(factor)});
    range = range * range_of(factor);
  }
  return quotient(reals_->product(numerators), graph_->product(denominators), range);
}

Value RealOperators::power(const Value& base, const Value& exponent) const {
  if (exponent.real || exponent.denominator || exponent.scope != Value::Scope::constant)
    throw graph_->program().error_at(exponent.place, "expected a whole number as the exponent",
                                     "for any other, write exp(k * log(x)), or sqrt(x)");
  operators_.require(exponent, "an exponent", {});
  const mpz_class count = (*graph_)[exponent.node].constant;
  const Value factor = count < 0 ? function(real::Function::inv, base) : base;
  const real::Id numerator = reals_->power(numerator_of(factor), abs(count));
  return quotient(numerator, graph_->product({{denominator_of(factor), abs(count)}}),
                  (*reals_)[numerator].range.joined({}));
}

Value RealOperators::conditional(const Value& condition, const Value& then, const Value& otherwise) const {
  const Value gain =
      multiply({"*"}, {{operators_.truth(condition, "a condition")}, add({"-"}, {then, otherwise})});
  const Value choice = add({"+"}, {gain, otherwise});
  return quotient(numerator_of(choice), denominator_of(choice), range_of(then).joined(range_of(otherwise)));
}

Value RealOperators::function(real::Function function, const Value& operand) const {
  if (as_real(operand).denominator)
    throw graph_->program().error_at(operand.place,
                                     "the mean or variance of a group can only be added and multiplied",
                                     "it is divided by the group's size at decryption; go on from there");
  const real::Id node = reals_->function(function, numerator_of(operand));
  return quotient(node, graph_->one(), (*reals_)[node].range);
}

NodeId RealOperators::common_denominator(const Value& operand) const {
  return Aggregates(*graph_, condition_).common_denominator(as_real(operand));
}

real::Id RealOperators::total(real::Id value) const {
  return reals_->product(
      {node_of(graph_->count()), reals_->mean(reals_->product({node_of(condition_), value}))});
}

Value RealOperators::sum(const Value& operand) const {
  return quotient(total(numerator_of(operand)), common_denominator(operand),
                  range_of(operand) * Interval::of((*graph_)[graph_->total(condition_)].range));
}

Value RealOperators::mean(const Value& operand) const {
  return quotient(total(numerator_of(operand)),
                  graph_->product({{graph_->total(condition_)}, {common_denominator(operand)}}),
                  range_of(operand));
}

Value RealOperators::variance(const Value& operand) const {
  const real::Id centred = reals_->centred(numerator_of(operand));
  const NodeId rows = graph_->total(condition_);
  const real::Id sum = total(centred);
  const real::Id numerator = reals_->linear(
      {{reals_->product({node_of(rows), total(reals_->power(centred, 2))})}, {reals_->power(sum, 2), -1}});
  // It is largest with half of the rows at each end of the range (Popoviciu's inequality).
  const Real radius = range_of(operand).radius();
  return quotient(numerator, graph_->product({{rows, 2}, {common_denominator(operand), 2}}),
                  {0, radius * radius});
}

}  // namespace hetool::program
