#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/functions/operators.h"

/// Every function and operator of the language, by its name.
namespace hetool::language {

struct Call {
  Graph* graph;
  /// Aggregates cover the rows for which this holds.
  NodeId condition;
  /// An operator has one sign before its only operand, or between each two. A function has its name.
  std::vector<std::string> signs;
  std::vector<Value> operands;
  /// The modulus of a cast to `mod`.
  Word modulus = 0;
  /// It is written as a function, so no operator's sign is meant.
  bool is_named = false;
};

[[nodiscard]] bool is_aggregate(std::string_view name);

/// Checks the count and the types of the operands, and makes the nodes. A type's name is a cast.
[[nodiscard]] Value apply(const Call& call);

/// The value of `c1 ? v1 : c2 ? v2 : ... : otherwise` at a small depth. The call has those operands in turn,
/// and `nested` is what they give one `?:` at a time.
[[nodiscard]] Value flatten_choices(const Call& call, Value nested);

}  // namespace hetool::language
