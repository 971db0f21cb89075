#include "drivers/exact/run/packing.h"

#include <algorithm>

#include "drivers/exact/run/shared_primes.h"
#include "kernels/multiplier.h"
#include "rns/crt.h"
#include "schemes/exact/parameters.h"
#include "schemes/exact/variants.h"

namespace hetool::exact {
namespace {

using kernels::fold;
using kernels::Multiplier;

/// Takes a value of a type, as 128 bits, to its residue.
class Reducer {
 public:
  Reducer(const ColumnType& type, Word modulus)
      : modulus_(modulus),
        low_(1, modulus),
        high_(static_cast<Word>((DoubleWord{1} << 64) % modulus), modulus),
        // A negative value reads 2^128 too large.
        sign_weight_(type.is_signed() ? modulus - high_.times(high_.times(1)) : 0) {}

  [[nodiscard]] Word operator()(DoubleWord value) const {
    const auto high = static_cast<Word>(value >> 64);
    const Word sum = fold(low_.times(static_cast<Word>(value)) + high_.times(high), modulus_);
    return fold(sum + (sign_weight_ & (0 - (high >> 63))), modulus_);
  }

 private:
  Word modulus_;
  Multiplier low_;
  Multiplier high_;
  Word sign_weight_;
};

/// Turns residues into the digits of (value - lowest) in the mixed radix of their moduli (Garner 1959).
void to_digits(std::vector<ring::Slots::Values>& residues, const rns::Basis& moduli,
               const mpz_class& lowest) {
  for (std::size_t j = 0; j < moduli.size(); ++j) {
    const rns::Modulus& modulus = moduli[j];
    const Word shift = rns::residue(-lowest, modulus);
    for (Word& digit : residues[j]) digit = fold(digit + shift, modulus.value);
    for (std::size_t i = 0; i < j; ++i) {
      const Multiplier divide(modulus.inverse(moduli[i].value), modulus.value);
      for (std::size_t row = 0; row < residues[j].size(); ++row)
        residues[j][row] = fold(
            divide.times(residues[j][row]) + modulus.value - divide.times(residues[i][row]), modulus.value);
    }
  }
}

}  // namespace

Packing::Packing(const Parameters& parameters, const kernels::Backend& backend) : parameters_(&parameters) {
  for (const Word modulus : parameters.crypto().plain_moduli)
    slots_.push_back(make_slots(context_of(parameters), modulus, backend));
}

ring::Slots::Values Packing::wire_values(const ClearInput& batch, Form form, std::size_t wire,
                                         std::size_t plain_prime) const {
  ring::Slots::Values values(parameters_->slots());
  if (form == Form::whole) {
    const Reducer reduce(batch.column->spec.type, parameters_->crypto().plain_moduli[plain_prime]);
    for (std::size_t slot = 0; slot < values.size(); ++slot) values[slot] = reduce(batch.value(slot));
    return values;
  }
  if (form == Form::indicators) {
    for (std::size_t slot = 0; slot < values.size(); ++slot)
      values[slot] = ((static_cast<Word>(batch.value(slot)) ^ (wire + 1)) - 1) >> 63;
    return values;
  }
  const std::size_t rows = values.size();
  const std::size_t width = parameters_->crypto().packed_bits;
  values.resize(width * rows);
  for (std::size_t bit = 0; bit < std::min(width, batch.column->spec.type.bits - wire * width); ++bit)
    for (std::size_t row = 0; row < rows; ++row)
      values[bit * rows + row] = batch.bit(wire * width + bit, row);
  return values;
}

rns::SmallPoly Packing::encode(ring::Slots::Values values, std::size_t plain_prime, format::Lane lane) const {
  const bool is_shared = parameters_->plaintexts().shares_primes;
  if (!is_shared && lane.fold == 1) return slots(plain_prime).encode(values);
  const Word modulus = parameters_->crypto().plain_moduli[plain_prime];
  const mpz_class factor = lane.fold * (is_shared ? other_primes(*parameters_, plain_prime) : 1);
  const Multiplier undo(rns::inverse(factor, rns::odd_basis({modulus})).get_ui(), modulus);
  const std::size_t period = lane.fold > 1 ? values.size() / (2 * lane.fold) : values.size();
  for (std::size_t slot = 0; slot < values.size(); ++slot)
    values[slot] = slot < period ? undo.times(values[slot]) : values[slot - period];
  rns::SmallPoly plaintext = slots(plain_prime).encode(values);
  // Only every F-th coefficient is set, so none wraps round.
  std::rotate(plaintext.begin(), plaintext.end() - static_cast<std::ptrdiff_t>(lane.power()),
              plaintext.end());
  return plaintext;
}

ring::Slots::Decoded Packing::decode(const rns::SmallPoly& plaintext, std::size_t plain_prime,
                                     format::Lane lane) const {
  if (lane.fold == 1) return slots(plain_prime).decode(plaintext);
  const Multiplier restore(lane.fold, parameters_->crypto().plain_moduli[plain_prime]);
  rns::SmallPoly own(plaintext.size());
  for (std::size_t at = 0, power = lane.power(); at < own.size(); at += lane.fold)
    own[at] = static_cast<std::int64_t>(restore.times(static_cast<Word>(plaintext[at + power])));
  return slots(plain_prime).decode(own);
}

Packing::Joined Packing::join(const std::vector<ring::Slots::Values>& residues, const Range& range,
                              std::size_t rows) const {
  if (parameters_->plaintexts().is_bit_sliced) {
    Joined words{SecretVector<DoubleWord>(rows), true};
    for (std::size_t bit = 0; bit < parameters_->crypto().packed_bits; ++bit)
      for (std::size_t row = 0; row < rows; ++row)
        words.values[row] |= residues[0][bit * parameters_->slots() + row] << bit;
    return words;
  }
  const rns::Basis moduli = rns::odd_basis(parameters_->crypto().plain_moduli).prefix(residues.size());
  std::vector<ring::Slots::Values> digits = residues;
  to_digits(digits, moduli, range.lowest);

  Joined joined{SecretVector<DoubleWord>(rows, low_bits(range.lowest))};
  // The largest offset in range, less each value's: a borrow out of the top digit shows one that is too
  // large.
  mpz_class largest = std::min(range.size(), mpz_class(moduli.product())) - 1;
  SecretVector<Word> borrows(rows);
  DoubleWord radix = 1;
  for (std::size_t j = 0; j < moduli.size(); radix *= moduli[j++].value) {
    const Word largest_digit = mpz_fdiv_q_ui(largest.get_mpz_t(), largest.get_mpz_t(), moduli[j].value);
    for (std::size_t row = 0; row < rows; ++row) {
      joined.values[row] += radix * digits[j][row];
      borrows[row] = (largest_digit - digits[j][row] - borrows[row]) >> 63;
    }
  }
  Word any_borrow = 0;
  for (const Word borrow : borrows) any_borrow |= borrow;
  joined.in_range = any_borrow == 0;
  return joined;
}

}  // namespace hetool::exact
