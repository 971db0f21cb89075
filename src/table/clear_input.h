#pragma once

#include <span>
#include <vector>

#include "table/table.h"

namespace hetool {
inline namespace table {

/// A column in the clear that feeds an input: `rows` of its rows, from `first` on.
struct ClearInput {
  const Column* column = nullptr;
  std::size_t rows = 0;
  std::size_t first = 0;
  /// A table of one row stands for every row.
  bool repeats = rows == 1;
  /// The rows after those repeat the first of them. Otherwise they are zero.
  bool pads_with_first = false;

  /// `count` of its rows, from row `start` on.
  [[nodiscard]] ClearInput window(std::size_t start, std::size_t count) const {
    return repeats ? *this : ClearInput{column, count, first + start, false, pads_with_first};
  }

  /// Fills `out` from one bit's plane, with 64 rows in a word.
  void copy_rows(std::size_t plane, std::span<Word> out) const;
  [[nodiscard]] Word bit(std::size_t plane, std::size_t row) const;
  /// A cell of a column of at most 128 bits, modulo 2^128.
  [[nodiscard]] DoubleWord value(std::size_t row) const;
  [[nodiscard]] mpz_class integer(std::size_t row) const;
};

/// The same window on each.
[[nodiscard]] std::vector<ClearInput> windows(std::vector<ClearInput> inputs, std::size_t start,
                                              std::size_t count);

}  // namespace table
}  // namespace hetool
