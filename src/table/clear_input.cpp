#include "table/clear_input.h"

#include <algorithm>

namespace hetool {
inline namespace table {

void ClearInput::copy_rows(std::size_t plane, std::span<Word> out) const {
  const Word padding = repeats || pads_with_first ? 0 - bit(plane, 0) : 0;
  std::ranges::fill(out, padding);
  if (repeats) return;
  const BitPlane& words = column->planes[plane];
  for (std::size_t i = 0, at = first / 64; i < std::min(out.size(), plane_words(rows)); ++i, ++at) {
    const DoubleWord pair = DoubleWord{at + 1 < words.size() ? words[at + 1] : 0} << 64 | words[at];
    out[i] = (static_cast<Word>(pair >> first % 64) & rows_mask(rows, i)) | (padding & ~rows_mask(rows, i));
  }
}

Word ClearInput::bit(std::size_t plane, std::size_t row) const {
  if (repeats || (pads_with_first && row >= rows)) row = 0;
  return row < rows ? column->planes[plane][(first + row) / 64] >> ((first + row) % 64) & 1 : 0;
}

DoubleWord ClearInput::value(std::size_t row) const {
  const ColumnType& type = column->spec.type;
  DoubleWord value = type.is_signed() ? 0 - DoubleWord{bit(type.bits - 1, row)} : 0;
  for (std::size_t plane = type.bits; plane-- > 0;) value = value << 1 | bit(plane, row);
  return value;
}

mpz_class ClearInput::integer(std::size_t row) const {
  const ColumnType& type = column->spec.type;
  mpz_class result = type.is_signed() ? -static_cast<long>(bit(type.bits - 1, row)) : 0;
  for (std::size_t end = type.bits; end > 0;) {
    const std::size_t count = std::min<std::size_t>(end, 64);
    Word word = 0;
    for (std::size_t taken = 0; taken < count; ++taken) word = word << 1 | bit(--end, row);
    (result <<= count) += word;
  }
  return result;
}

std::vector<ClearInput> windows(std::vector<ClearInput> inputs, std::size_t start, std::size_t count) {
  for (ClearInput& input : inputs) input = input.window(start, count);
  return inputs;
}

}  // namespace table
}  // namespace hetool
