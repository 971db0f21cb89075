#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/word.h"
#include "language/query/finish.h"

/// From the text of a computation, by way of a query, to one typed graph.
namespace hetool::language {

constexpr std::size_t kMaxProgramBytes = std::size_t{1} << 20;
/// The most bits of a literal, and of any integer on the way to a result.
constexpr std::size_t kMaxWorkingBits = 4096;

/// A column that is scanned, with the type that it has to fit.
struct Declaration {
  std::string name;
  std::size_t offset = 0;
  std::string type;
  std::size_t type_offset = 0;
};

/// One value of a query. It filters the rows, groups them, aggregates each group, and finishes with an
/// expression. With no aggregates and no groups, it finishes each row by itself.
struct Statement {
  std::string name;
  std::size_t offset = 0;
  /// Otherwise it only names a value for later statements.
  bool is_output = true;
  /// Its aggregates cover only the rows for which this holds.
  std::optional<Expression> filter;
  /// The names of enums or bools. There is a group for each combination of their values.
  std::vector<Expression> groups;
  /// Calls of aggregate functions, whose operands may refer to earlier ones.
  std::vector<Expression> aggregates;
  Expression finish;
};

/// Whether a name that nothing defines is a mistake, or a column with the type that its file gives it.
enum class Inputs { declared, from_files };

/// What a built-in program computes.
struct Statistics {
  /// Each column's mean and variance; a linear or a logistic fit; or some steps of gradient descent.
  enum class Kind { moments, linear, logistic, descent };

  Kind kind = Kind::moments;
  std::string label;
  std::size_t iterations = 5;
  std::optional<Decimal> rate;
  double ridge = 0;
  bool standard_errors = false;
  /// These two come from the state of a logistic fit.
  std::size_t round = 0;
  std::size_t rung = 0;

  [[nodiscard]] bool is_fit() const { return kind == Kind::linear || kind == Kind::logistic; }
  /// Whether it reads every column of this type.
  [[nodiscard]] bool takes(const ColumnType& type) const {
    return type.without_missing().is_number() || (type.is_ranged() && type.kind != ColumnType::Kind::date) ||
           (is_fit() && !type.words.empty());
  }
};

/// The form that every front end gives. It knows neither the tables nor the keys.
struct Query {
  /// For messages: where the text came from, and the text.
  std::string origin;
  std::string text;
  Inputs inputs = Inputs::declared;
  std::vector<Declaration> declarations;
  std::vector<Statement> statements;
  /// In place of statements.
  std::optional<Statistics> statistics;
  /// Set if `decrypt` finishes it. There is then one statement, which opens each of its `aggregates`, and
  /// whose groups may be any expressions of few values. The analysis fills in where those lie in the result.
  std::optional<Finish> finish;

  /// `modulus` is that of the type `mod`, or 0.
  [[nodiscard]] std::vector<ColumnSpec> declared_inputs(Word modulus) const;
  /// The other names that may be columns: those that are used before any statement defines them.
  [[nodiscard]] std::vector<std::string> undeclared_names() const;
  /// Shows the line, with a caret under the place.
  [[nodiscard]] Error error_at(std::size_t offset, const std::string& problem, std::string hint,
                               ExitCode code = ExitCode::bad_input) const;
};

}  // namespace hetool::language
