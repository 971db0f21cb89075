#include "table/table.h"

#include <algorithm>

namespace hetool {
inline namespace table {

Table blank_table(const std::vector<ColumnSpec>& specs, std::size_t rows) {
  Table table{.rows = rows};
  for (const ColumnSpec& spec : specs)
    table.columns.push_back({spec, std::vector<BitPlane>(spec.type.bits, BitPlane(plane_words(rows)))});
  return table;
}

void store_bits(Column& column, std::size_t row, std::size_t first_bit, std::size_t count, DoubleWord value) {
  for (std::size_t bit = first_bit; bit < first_bit + count; ++bit, value >>= 1)
    column.planes[bit][row / 64] |= static_cast<Word>(value & 1) << (row % 64);
}

void store_rows(BitPlane& plane, std::size_t rows, std::size_t first_word, std::span<const Word> words) {
  for (std::size_t at = first_word; at < std::min(plane.size(), first_word + words.size()); ++at)
    plane[at] = words[at - first_word] & rows_mask(rows, at);
}

void add_cells(Hasher& hasher, const Column& column) {
  for (const BitPlane& plane : column.planes)
    for (const Word word : plane) hasher.add_number(word);
}

}  // namespace table
}  // namespace hetool
