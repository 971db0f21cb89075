#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/graph/graph.h"

namespace hetool::language {

/// What an expression gives.
struct Value {
  /// By what it is made of, whatever folds away: literals, aggregates, or a column outside any aggregate.
  enum class Scope { constant, summary, rows };

  /// A fraction's numerator, and an enumeration's position.
  NodeId node = 0;
  /// Never negative.
  std::optional<NodeId> denominator;
  /// The type of a column or a cast, and of what only picks among those or rearranges their bits. A residue
  /// and a fraction are known as such without it.
  std::optional<ColumnType> type;
  Scope scope = Scope::constant;
  /// Where its text begins.
  std::size_t place = 0;

  /// Set for a real: the range of its value, once that is divided by any denominator.
  std::optional<Interval> real;

  /// As in Constant, but a ratio is an integer with a denominator. Operators know only of plain values, and
  /// functions/sorts.h takes the others to those.
  Sort sort = Sort::integer;
  std::size_t scale = 0;
  /// Whether it has a value, if it may lack one. Then the node is anything in its range, unless the flag is
  /// set.
  std::optional<NodeId> present;
  bool is_zero_if_missing = false;

  [[nodiscard]] bool is_plain() const { return sort == Sort::integer && !present; }
  [[nodiscard]] bool is_word() const { return type && type->kind == ColumnType::Kind::enumeration; }
  [[nodiscard]] bool is_hex() const { return type && type->kind == ColumnType::Kind::hex; }
};

[[nodiscard]] inline bool any_fraction(const std::vector<Value>& values) {
  return std::ranges::any_of(values, [](const Value& value) { return value.denominator.has_value(); });
}

/// The operators and functions that act within a row: their rules for types, and their nodes.
class Operators {
 public:
  explicit Operators(Graph& graph) : graph_(&graph) {}

  [[nodiscard]] Value negation(const Value& operand) const;
  [[nodiscard]] Value complement(const Value& operand) const;
  /// Those that take signs have one between each two operands.
  [[nodiscard]] Value add(const std::vector<std::string>& signs, std::vector<Value> operands) const;
  [[nodiscard]] Value multiply(const std::vector<Value>& operands) const;
  [[nodiscard]] Value compare(const std::string& sign, Value left, Value right) const;
  [[nodiscard]] Value logical(const std::string& sign, const std::vector<Value>& operands) const;
  [[nodiscard]] Value bitwise(const std::string& sign, const std::vector<Value>& operands) const;
  [[nodiscard]] Value shift(const std::string& sign, Value value, const Value& amount) const;
  [[nodiscard]] Value conditional(const Value& condition, const Value& then, const Value& otherwise) const;
  [[nodiscard]] Value cast(const ColumnType& type, const Value& operand) const;
  [[nodiscard]] Value power(const Value& base, const Value& exponent) const;
  [[nodiscard]] Value absolute(const Value& operand) const;
  [[nodiscard]] Value extreme(bool greatest, std::vector<Value> operands) const;

  /// What an operand may be besides an integer.
  struct Allowed {
    bool fraction = false;
    bool residue = false;
    bool hex = false;
  };
  void require(const Value& operand, std::string_view user, Allowed allowed) const;
  /// Refuses residues beside fractions, and anything that is no number.
  void require_numbers(const std::vector<Value>& operands, std::string_view user) const;
  /// Whether it is not 0.
  [[nodiscard]] NodeId truth(const Value& operand, std::string_view user) const;
  [[nodiscard]] NodeId denominator_of(const Value& value) const {
    return value.denominator.value_or(graph_->one());
  }

  /// Gives the numerators one denominator, if any is a fraction.
  void share_denominator(std::vector<Value>& values) const;
  /// Gives two enumerations one list of words. Only with `may_grow` may that be longer than both.
  void share_words(Value& left, Value& right, bool may_grow) const;

 private:
  [[nodiscard]] NodeId shift_by(const std::string& sign, const Value& value, const mpz_class& amount) const;

  /// The type of a choice among the operands or of their bits, if they agree on one.
  [[nodiscard]] std::optional<ColumnType> common_type(const std::vector<Value>& operands) const;
  [[nodiscard]] Error error_at(const Value& value, const std::string& problem, std::string hint) const {
    return graph_->query().error_at(value.place, problem, std::move(hint));
  }

  Graph* graph_;
};

}  // namespace hetool::language
