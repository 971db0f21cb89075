#pragma once

#include <string>
#include <vector>

#include "language/functions/operators.h"

namespace hetool::language {

/// Turns expressions into nodes. A derived class says what their names stand for.
class ExpressionEvaluator {
 protected:
  ExpressionEvaluator(Graph& graph, Word modulus) : graph_(graph), modulus_(modulus) {}
  virtual ~ExpressionEvaluator() = default;

  [[nodiscard]] virtual bool defines(const std::string& name) const = 0;
  /// Takes a name or a reference to an aggregate. Refuses a name that stands for nothing.
  [[nodiscard]] virtual Value look_up(const Expression& name) = 0;

  [[nodiscard]] Value evaluate(const Expression& expression);
  /// Applies an operator, a function or an aggregate to the values of its operands.
  [[nodiscard]] Value applied(const Expression& expression, std::vector<Value> operands);

  Graph& graph_;
  /// As in Call.
  NodeId condition_ = 0;
  Word modulus_;

 private:
  [[nodiscard]] std::vector<Value> operands_of(const Expression& expression);
  [[nodiscard]] Value choice(const Expression& expression);
  Value from_left(const Expression& chain, std::vector<Value> operands);
  [[nodiscard]] Value word(const Expression& literal);
  [[nodiscard]] Value placed(Value value, const Expression& expression);
};

}  // namespace hetool::language
