#pragma once

#include "language/functions/operators.h"

namespace hetool::language {

/// Decimals, dates, texts and missing values, in terms of the integers and fractions that Operators take.
class Sorts {
 public:
  explicit Sorts(Graph& graph) : graph_(&graph) {}

  [[nodiscard]] Value constant(const Constant& constant) const;
  /// What a value is where its node has this one. Any denominator is a constant.
  [[nodiscard]] Constant constant_at(const Value& value, const mpz_class& number) const;
  /// Nothing unless it has folded to a constant.
  [[nodiscard]] std::optional<Constant> folded(const Value& value) const;

  /// From the code of a column, and back again: the type that holds the values, whose nodes become codes.
  [[nodiscard]] Value decode(NodeId code, const ColumnType& type) const;
  [[nodiscard]] ColumnType encode(std::vector<Value>& values) const;

  [[nodiscard]] NodeId present(const Value& value) const { return value.present.value_or(graph_->one()); }
  /// Its node, or 0 where it is missing.
  [[nodiscard]] NodeId or_zero(const Value& value) const;
  /// Whether it has a value that is not 0.
  [[nodiscard]] NodeId truth(const Value& value, std::string_view user) const;

  /// A decimal becomes a fraction, and a word a text.
  [[nodiscard]] Value as_fraction(Value value) const;
  [[nodiscard]] Value as_text(Value value) const;
  /// A real that is a literal becomes the decimal that was written.
  [[nodiscard]] Value exactly(Value value) const;
  /// Gives them one sort and one scale, or refuses.
  void unify(std::vector<Value>& values, std::string_view user) const;

  [[nodiscard]] Error error_at(const Value& value, const std::string& problem, std::string hint) const {
    return graph_->query().error_at(value.place, problem, std::move(hint));
  }

 private:
  [[nodiscard]] Value as_date(Value value) const;
  [[nodiscard]] std::optional<ColumnType> as_words(Value& text) const;

  Graph* graph_;
};

/// The same without its sort, and as if it could not be missing.
[[nodiscard]] Value bare(Value value);

}  // namespace hetool::language
