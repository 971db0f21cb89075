#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "table/column.h"

/// Computations as users write them: `output total = sum(age >= 65 ? pay : 0)`.
namespace hetool::program {

constexpr std::size_t kMaxProgramBytes = std::size_t{1} << 20;
constexpr std::size_t kMaxNesting = 200;
/// Of a literal, and of any integer on the way to a result.
constexpr std::size_t kMaxWorkingBits = 4096;

struct Expression {
  /// A word is a quoted one of an enumeration. A chain has two or more operands under operators of one
  /// precedence, so that long ones do not nest.
  enum class Kind { number, decimal, name, word, unary, chain, conditional, call };

  Kind kind = Kind::number;
  /// Of its first byte in the text.
  std::size_t offset = 0;
  std::vector<Expression> operands;
  /// The one before a unary operand, or those between the operands of a chain.
  std::vector<std::string> operators;
  mpz_class number;
  Decimal decimal;
  /// Of a name, a word or a function.
  std::string name;
};

struct Declaration {
  std::string name;
  std::size_t offset = 0;
  std::string type;
  std::size_t type_offset = 0;
};

struct Statement {
  std::string name;
  std::size_t offset = 0;
  /// Or else it only names a value for later statements.
  bool is_output = true;
  Expression value;
  /// The name after `by`.
  std::optional<Expression> group;
};

/// Whether a name that nothing defines is a mistake, or a column with the type that its file gives it.
enum class Inputs { declared, from_files };

/// What a built-in program computes.
struct Statistics {
  /// A logistic regression, whose label is the one declared input; or else each column's mean and variance.
  bool trains = false;
  std::size_t iterations = 5;
  std::optional<Decimal> rate;
};

struct Program {
  /// For messages: where the text came from, and the text.
  std::string origin;
  std::string text;
  Inputs inputs = Inputs::declared;
  std::vector<Declaration> declarations;
  std::vector<Statement> statements;
  /// In place of statements.
  std::optional<Statistics> statistics;
  /// It declares or makes a real number, whatever its other inputs are.
  bool has_reals = false;

  /// `modulus` is that of the type `mod`, or 0.
  [[nodiscard]] std::vector<ColumnSpec> declared_inputs(Word modulus) const;
  /// The other names that may be columns: those that are used before any statement defines them.
  [[nodiscard]] std::vector<std::string> undeclared_names() const;
  /// Shows the line, with a caret under the place.
  [[nodiscard]] Error error_at(std::size_t offset, const std::string& problem, std::string hint,
                               ExitCode code = ExitCode::bad_input) const;
};

[[nodiscard]] Program parse(std::string origin, std::string text, Inputs inputs);

}  // namespace hetool::program
