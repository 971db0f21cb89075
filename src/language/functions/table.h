#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/functions/real_operators.h"

/// Every function and operator of the language, by its name.
namespace hetool::language {

struct Call {
  Graph& graph;
  /// Aggregates cover the rows for which this holds.
  NodeId condition;
  /// An operator has one sign before its only operand, or between each two. A function has its name.
  std::vector<std::string> signs;
  std::vector<Value> operands;
  /// The modulus of a cast to `mod`.
  Word modulus = 0;
  /// It is written as a function, so no operator's sign is meant.
  bool is_named = false;
  Operators exact{graph};
  RealOperators reals{graph};

  const Value& operator[](std::size_t index) const { return operands[index]; }
  [[nodiscard]] NodeId count() const { return graph.total(condition); }
};

[[nodiscard]] bool is_aggregate(std::string_view name);

/// Checks the count and the types of the operands, and makes the nodes. A type's name is a cast.
[[nodiscard]] Value apply(const Call& call);
/// The same for operands that are all plain.
[[nodiscard]] Value apply_plain(const Call& call);

/// These take any number. Unless it is a real, a mean and the variance of the population are exact fractions.
[[nodiscard]] Value sum_of(const Call& call);
[[nodiscard]] Value mean_of(const Call& call);
[[nodiscard]] Value variance_of(const Call& call);

}  // namespace hetool::language
