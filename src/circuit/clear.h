#pragma once

#include <span>
#include <vector>

#include "circuit/circuit.h"
#include "table/clear_input.h"
#include "table/table.h"

namespace hetool {
inline namespace circuit {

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

/// Runs a circuit on bits that has no totals.
[[nodiscard]] Table evaluate_clear(const Circuit& circuit, const std::vector<ClearInput>& inputs,
                                   std::size_t rows);

}  // namespace circuit
}  // namespace hetool
