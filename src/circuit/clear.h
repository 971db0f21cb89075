#pragma once

#include <span>

#include "circuit/circuit.h"
#include "table/table.h"

namespace hetool {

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
  /// Of a column of at most 128 bits, modulo 2^128.
  [[nodiscard]] DoubleWord value(std::size_t row) const;
  [[nodiscard]] mpz_class integer(std::size_t row) const;
};

/// The same window on each.
[[nodiscard]] std::vector<ClearInput> windows(std::vector<ClearInput> inputs, std::size_t start,
                                              std::size_t count);

/// Every wire's value in a circuit on bits, over a run of rows.
class WireValues {
 public:
  /// `inputs` has an entry for each input port. One with no column counts as zero.
  WireValues(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t words);

  [[nodiscard]] std::span<const Word> operator[](Wire wire) const {
    return {&values_[wire * words_], words_};
  }
  /// A gate that need not be the circuit's own.
  void evaluate(const Gate& gate, std::span<Word> value) const;

 private:
  std::size_t words_;
  SecretVector<Word> values_;
};

/// `evaluate_clear` holds so many words of each gate.
constexpr std::size_t kClearWordsAtOnce = 32;

/// Of a circuit on bits with no totals.
[[nodiscard]] Table evaluate_clear(const Circuit& circuit, const std::vector<ClearInput>& inputs,
                                   std::size_t rows);

/// A table of zeros.
[[nodiscard]] Table blank_table(const std::vector<ColumnSpec>& specs, std::size_t rows);

/// Puts the low `count` bits of `value` into a row that was blank, from plane `first_bit` on.
void store_bits(Column& column, std::size_t row, std::size_t first_bit, std::size_t count, DoubleWord value);

/// Copies `words` into a plane of `rows` rows from row 64 first_word on, as far as it has rows.
void store_rows(BitPlane& plane, std::size_t rows, std::size_t first_word, std::span<const Word> words);

}  // namespace hetool
