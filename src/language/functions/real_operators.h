#pragma once

#include <string>
#include <vector>

#include "language/functions/operators.h"

namespace hetool::language {

/// The operators and functions whose result is a real number. An operand may be an integer or a fraction too.
class RealOperators {
 public:
  explicit RealOperators(Graph& graph) : graph_(&graph), operators_(graph) {}

  [[nodiscard]] Value constant(const mpq_class& value) const;
  /// The same value as a real. Only one that is divided by an encrypted count keeps a denominator.
  [[nodiscard]] Value as_real(const Value& operand) const;

  /// The signs are + and -, or * and /.
  [[nodiscard]] Value add(const std::vector<std::string>& signs, const std::vector<Value>& operands) const;
  [[nodiscard]] Value multiply(const std::vector<std::string>& signs,
                               const std::vector<Value>& operands) const;
  [[nodiscard]] Value power(const Value& base, const Value& exponent) const;
  [[nodiscard]] Value conditional(const Value& condition, const Value& then, const Value& otherwise) const;
  [[nodiscard]] Value function(RealFunction function, const Value& operand) const;
  [[nodiscard]] Value absolute(const Value& operand) const;
  [[nodiscard]] Value extreme(bool greatest, std::vector<Value> queue) const;
  /// `range` is that of the quotient.
  [[nodiscard]] Value quotient(NodeId numerator, NodeId denominator, const Interval& range) const;

 private:
  /// Its value as one node, with no denominator.
  [[nodiscard]] NodeId divided(const Value& operand) const;
  [[nodiscard]] NodeId numerator_of(const Value& operand) const { return as_real(operand).node; }
  [[nodiscard]] NodeId denominator_of(const Value& operand) const {
    return operators_.denominator_of(as_real(operand));
  }
  [[nodiscard]] Interval range_of(const Value& operand) const { return as_real(operand).real.value(); }

  Graph* graph_;
  Operators operators_;
};

}  // namespace hetool::language
