#pragma once

#include <optional>
#include <string>

#include "table/encoding.h"

/// The one place that decides in which form a column is stored.
namespace hetool {
inline namespace params {

/// What the wires of some parameters can hold. The defaults are those of odd moduli that are yet to be
/// chosen.
struct Plaintexts {
  /// Modulo 2, every column is stored bit by bit.
  bool is_bit_sliced = false;
  /// There, several bits of a row may share a ciphertext. Only circuits on whole words can then run.
  bool packs_words = false;
  bool holds_reals = false;
  /// Up to here, a ciphertext for each word costs less than the products that would tell the words apart.
  std::size_t most_indicated_words = 64;
  /// An integer with more values than this is stored bit by bit.
  std::optional<mpq_class> most_whole_values;
  /// How many whole values a wire tells apart; 0 if none wraps round.
  mpz_class capacity;
  /// A fresh table has one ciphertext for all plaintext primes, and not one for each.
  bool shares_primes = false;
  /// What a constant in the unused slots is worth: it helps a total only if the wires have 0 there.
  Padding constant_padding = Padding::zero;

  /// Why a wire cannot hold the column's values, as the end of a sentence; or nothing.
  [[nodiscard]] std::optional<std::string> overflow_of(const ColumnType& type,
                                                       const Encoding& encoding) const;
};

/// For a column that is encrypted. Only bits can be compared, but they take more room.
[[nodiscard]] Form fresh_form(const ColumnType& type, bool needs_bits, const Plaintexts& plaintexts = {});
/// For a column that is computed. `passed` is the form of the input that it merely passes on, if it does.
[[nodiscard]] Form result_form(const ColumnType& type, bool needs_bits, std::optional<Form> passed,
                               const Plaintexts& plaintexts = {});

}  // namespace params
}  // namespace hetool
