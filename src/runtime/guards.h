#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/error.h"
#include "table/table.h"

namespace hetool::runtime {

/// What one column of a table guards.
struct Guard {
  /// As in language::OutputColumn.
  std::uint8_t number = 0;
  double error = 0;
};

/// Takes the guards out of a table of one row. Returns the refusal, if they do not hold.
[[nodiscard]] std::optional<Error> remove_guards(Table& table, const std::vector<Guard>& guards);

}  // namespace hetool::runtime
