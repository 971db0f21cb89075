#pragma once

#include "language/functions/sorts.h"
#include "language/functions/table.h"

namespace hetool::language {

/// A function that has no rule for plain values alone. A program cannot spell those that only SQL has.
struct SortedFunction {
  std::string_view name;
  std::size_t least_operands;
  std::size_t most_operands;
  Value (*rule)(const Call&);
  /// The result is missing where any operand is.
  bool is_strict = true;
};

/// Null if the call is to another. It refuses a wrong count of operands.
[[nodiscard]] const SortedFunction* find_sorted_function(const Call& call);

}  // namespace hetool::language
