#pragma once

#include <span>

#include "circuit/circuit.h"
#include "circuit/table.h"

namespace hetool {

/// A column in the clear that feeds an input. One row stands for every row.
struct ClearInput {
  const Column* column = nullptr;
  std::size_t rows = 0;

  /// Fills `out` from one bit's plane, starting at row 64 first_word. Rows past the end are zero.
  void copy_rows(std::size_t bit, std::size_t first_word, std::span<Word> out) const;
  [[nodiscard]] Word bit(std::size_t plane, std::size_t row) const;
  /// Of a column of at most 128 bits, modulo 2^128.
  [[nodiscard]] DoubleWord value(std::size_t row) const;
};

/// Every wire's value in a circuit on bits, over a run of rows.
class WireValues {
 public:
  /// `inputs` has an entry for each input port. One with no column counts as zero.
  WireValues(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t first_word,
             std::size_t words);

  [[nodiscard]] std::span<const Word> operator[](Wire wire) const {
    return {&values_[wire * words_], words_};
  }
  /// A gate that need not be the circuit's own.
  void evaluate(const Gate& gate, std::span<Word> value) const;

 private:
  std::size_t words_;
  SecretVector<Word> values_;
};

[[nodiscard]] Table evaluate_clear(const Circuit& circuit, const std::vector<ClearInput>& inputs,
                                   std::size_t rows);

/// A table of zeros.
[[nodiscard]] Table blank_table(const std::vector<ColumnSpec>& specs, std::size_t rows);

/// Puts the low `count` bits of `value` into a row that was blank, from plane `first_bit` on.
void store_bits(Column& column, std::size_t row, std::size_t first_bit, std::size_t count, DoubleWord value);

/// Copies `words` into a plane of `rows` rows from row 64 first_word on, as far as it has rows.
void store_rows(BitPlane& plane, std::size_t rows, std::size_t first_word, std::span<const Word> words);

}  // namespace hetool
