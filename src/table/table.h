#pragma once

#include <span>
#include <vector>

#include "base/digest.h"
#include "base/secret.h"
#include "base/word.h"
#include "table/column.h"

namespace hetool {
inline namespace table {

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

/// The bits of a plane's word that are among its rows.
constexpr Word rows_mask(std::size_t rows, std::size_t word) {
  return rows - 64 * word >= 64 ? ~Word{0} : (Word{1} << rows % 64) - 1;
}

/// A table of zeros.
[[nodiscard]] Table blank_table(const std::vector<ColumnSpec>& specs, std::size_t rows);
/// Puts the low `count` bits of `value` into a row that was blank, from plane `first_bit` on.
void store_bits(Column& column, std::size_t row, std::size_t first_bit, std::size_t count, DoubleWord value);
/// Copies `words` into a plane of `rows` rows from row 64 first_word on, as far as it has rows.
void store_rows(BitPlane& plane, std::size_t rows, std::size_t first_word, std::span<const Word> words);

void add_cells(Hasher& hasher, const Column& column);

}  // namespace table
}  // namespace hetool
