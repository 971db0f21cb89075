#pragma once

#include <optional>

#include "base/error.h"
#include "table/table.h"

namespace hetool::runtime::reals {

/// Of each column of a table.
struct Guard {
  /// As in program::OutputColumn.
  std::uint8_t number = 0;
  double error = 0;
};

/// Takes the guards out of a table of one row. Returns the refusal, if they do not hold.
[[nodiscard]] std::optional<Error> remove_guards(Table& table, const std::vector<Guard>& guards);

}  // namespace hetool::runtime::reals
