#pragma once

#include <vector>

#include "base/secret.h"
#include "base/word.h"
#include "table/column.h"

namespace hetool {

constexpr std::size_t kMaxRows = std::size_t{1} << 40;

/// One bit of every row: row r is bit r % 64 of word r / 64. Bits past the last row are zero.
using BitPlane = SecretVector<Word>;

constexpr std::size_t plane_words(std::size_t rows) { return divide_rounding_up(rows, 64); }

struct Column {
  ColumnSpec spec;
  /// Lowest bit first; signed values are in two's complement.
  std::vector<BitPlane> planes;
};

/// A table in the clear, stored bit-sliced: the form in which circuits work on it.
struct Table {
  std::size_t rows = 0;
  std::vector<Column> columns;
  /// Rows with missing cells were dropped, so row numbers no longer line up with another table's.
  bool rows_skipped = false;
};

}  // namespace hetool
