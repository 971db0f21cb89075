#pragma once

#include <string>
#include <vector>

#include "language/functions/operators.h"

namespace hetool::language {

/// What the names of a query stand for.
class Names {
 public:
  Names() = default;
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;
  virtual ~Names() = default;

  [[nodiscard]] virtual bool defines(const std::string& name) const = 0;
  /// Takes a name or a reference to an aggregate. Refuses a name that stands for nothing.
  [[nodiscard]] virtual Value look_up(const Expression& name) = 0;
};

/// Turns expressions into nodes.
struct ExpressionEvaluator {
  [[nodiscard]] Value evaluate(const Expression& expression) const;
  /// Applies an operator, a function or an aggregate to the values of its operands.
  [[nodiscard]] Value applied(const Expression& expression, std::vector<Value> operands) const;

  Graph* graph;
  Names* names;
  /// As in Call.
  NodeId condition;
  Word modulus;

 private:
  [[nodiscard]] std::vector<Value> operands_of(const Expression& expression) const;
  [[nodiscard]] Value choice(const Expression& expression) const;
  [[nodiscard]] Value leaf(const Expression& expression) const;
  [[nodiscard]] Value word(const Expression& literal) const;
  [[nodiscard]] Value placed(Value value, const Expression& expression) const;
};

}  // namespace hetool::language
