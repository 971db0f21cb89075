#pragma once

#include <span>

#include "table/numbers/real.h"
#include "table/table.h"

namespace hetool::csv {

/// The rows that share one word of every bit plane.
constexpr std::size_t kGroupRows = 64;

/// Adds one word to each plane. `values` holds up to `kGroupRows` values of the column's type, one after
/// another, each with its lowest word first.
void append_group(Column& column, std::span<const Word> values);

/// The reverse: fills `values` with the `kGroupRows` values in word `group` of the planes.
void extract_group(const Column& column, std::size_t group, SecretVector<Word>& values);

/// For going through the rows of a real column in order. `cells` holds the row's group from one call to the
/// next.
[[nodiscard]] Real real_at(const Column& column, std::size_t row, bool is_first, SecretVector<Word>& cells);

}  // namespace hetool::csv
