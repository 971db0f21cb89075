#include "csv/bit_slicing.h"

#include <algorithm>
#include <array>

#include "csv/cell_value.h"

namespace hetool::csv {
namespace {

using BitMatrix = std::array<Word, kGroupRows>;

/// Swaps ever smaller off-diagonal blocks (Warren 2012, Hacker's Delight, section 7-3).
void transpose(BitMatrix& matrix) {
  Word mask = 0xffffffff;
  for (std::size_t size = 32; size != 0; size /= 2, mask ^= mask << size) {
    for (std::size_t block = 0; block < matrix.size(); block += 2 * size) {
      for (std::size_t row = block; row < block + size; ++row) {
        const Word difference = ((matrix[row] >> size) ^ matrix[row + size]) & mask;
        matrix[row] ^= difference << size;
        matrix[row + size] ^= difference;
      }
    }
  }
}

}  // namespace

void append_group(Column& column, std::span<const Word> values) {
  const std::size_t words = value_words(column.spec.type);
  const std::size_t rows = values.size() / words;
  column.planes.resize(column.spec.type.bits);
  BitMatrix matrix;
  for (std::size_t word = 0; word < words; ++word) {
    for (std::size_t row = 0; row < kGroupRows; ++row)
      matrix[row] = row < rows ? values[row * words + word] : 0;
    transpose(matrix);
    const std::size_t end = std::min(column.planes.size(), (word + 1) * 64);
    for (std::size_t bit = word * 64; bit < end; ++bit) column.planes[bit].push_back(matrix[bit % 64]);
  }
  wipe_bytes(matrix.data(), sizeof matrix);
}

void extract_group(const Column& column, std::size_t group, SecretVector<Word>& values) {
  const std::size_t words = value_words(column.spec.type);
  values.resize(kGroupRows * words);
  BitMatrix matrix;
  for (std::size_t word = 0; word < words; ++word) {
    for (std::size_t bit = word * 64; bit < (word + 1) * 64; ++bit)
      matrix[bit % 64] = bit < column.planes.size() ? column.planes[bit][group] : 0;
    transpose(matrix);
    for (std::size_t row = 0; row < kGroupRows; ++row) values[row * words + word] = matrix[row];
  }
  wipe_bytes(matrix.data(), sizeof matrix);
}

Real real_at(const Column& column, std::size_t row, bool is_first, SecretVector<Word>& cells) {
  const std::size_t within = row % kGroupRows;
  if (is_first || within == 0) extract_group(column, row / kGroupRows, cells);
  return Decimal::unpack(DoubleWord{cells[2 * within + 1]} << 64 | cells[2 * within]).value();
}

}  // namespace hetool::csv
