#pragma once

#include <gmpxx.h>

#include <string>
#include <vector>

#include "base/error.h"

/// Computations as users write them: `y = 3 * pow(x, 2) + 1`.
namespace hetool::program {

constexpr std::size_t kMaxNesting = 200;
/// Of a literal, and of any integer on the way to a result.
constexpr std::size_t kMaxWorkingBits = 1024;

struct Expression {
  enum class Kind { number, name, negation, sum, product, power };

  Kind kind = Kind::number;
  /// Of its first byte in the text.
  std::size_t offset = 0;
  /// Any number of them in a sum or a product, so that long ones do not nest.
  std::vector<Expression> operands;
  /// A literal, or a power's exponent.
  mpz_class number;
  std::string name;
};

struct Statement {
  std::string name;
  std::size_t offset = 0;
  /// Or else it only names a value for later statements.
  bool is_output = true;
  Expression value;
};

struct Program {
  /// For messages: where the text came from, and the text.
  std::string origin;
  std::string text;
  std::vector<Statement> statements;

  /// The names that are used before any statement defines them.
  [[nodiscard]] std::vector<std::string> input_names() const;
  /// Shows the line, with a caret under the place.
  [[nodiscard]] Error error_at(std::size_t offset, const std::string& problem, std::string hint) const;
};

[[nodiscard]] Program parse(std::string origin, std::string text);

}  // namespace hetool::program
