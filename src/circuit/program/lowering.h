#pragma once

#include <functional>

#include "circuit/circuit.h"
#include "circuit/program/syntax.h"

namespace hetool::program {

/// What is public about a column.
struct InputColumn {
  ColumnType type;
  Range range;
};

/// Finds the column of a name that the program does not define, or throws.
using FindColumn = std::function<InputColumn(const Expression& name)>;

/// A circuit on whole integers. Constants are folded, equal products are made once, and a product of many
/// factors gets the least depth. A result is a residue if it depends on one, and otherwise has the smallest
/// type that holds its range.
[[nodiscard]] Circuit lower_to_integers(const Program& program, const FindColumn& find_column);

}  // namespace hetool::program
