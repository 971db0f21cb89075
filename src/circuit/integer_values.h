#pragma once

#include "circuit/clear.h"

namespace hetool {

/// The values of a circuit on integers over a run of rows, modulo a word or, if that is 0, modulo 2^128.
/// Either way a result is exact if its range is no larger.
class IntegerValues {
 public:
  using Values = SecretVector<DoubleWord>;

  /// `inputs` has an entry for each input port. Wires that depend on one with no column are left out.
  IntegerValues(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t first_row,
                std::size_t rows, Word modulus);

  [[nodiscard]] const Values& operator[](Wire wire) const { return values_[wire]; }
  /// A gate that need not be the circuit's own.
  [[nodiscard]] Values evaluate(const Gate& gate) const;

 private:
  [[nodiscard]] DoubleWord reduced(DoubleWord value) const {
    return modulus_ == 0 ? value : value % modulus_;
  }
  [[nodiscard]] DoubleWord reduced(const mpz_class& value) const;
  void load(const Port& port, const ClearInput& input, std::size_t first_row);

  std::size_t rows_;
  Word modulus_;
  std::vector<Values> values_;
};

[[nodiscard]] Table evaluate_integers(const Circuit& circuit, const std::vector<ClearInput>& inputs,
                                      std::size_t rows);

}  // namespace hetool
