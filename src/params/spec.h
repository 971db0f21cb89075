#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/secret_distribution.h"
#include "circuit/builtin_options.h"
#include "params/parties.h"
#include "ring/ring.h"
#include "table/column.h"

/// What a parameter file states, before it is checked. docs/formats.md explains each member.
namespace hetool {
inline namespace params {

constexpr std::size_t kMaxKeyPrimes = 96;
constexpr std::size_t kMaxPlainModuli = 8;
constexpr std::size_t kMinWordBits = 8;
constexpr std::size_t kMaxWordBits = 512;
constexpr std::size_t kMaxPackedBits = 64;
constexpr int kDefaultPrecision = 20;
constexpr int kMaxPrecision = 100;

/// All that has to match between a key and a ciphertext. A scheme leaves alone the members that it lacks.
struct CryptoParameters {
  std::string scheme;
  /// Empty for a scheme that has only one way to multiply.
  std::string multiplier;
  std::size_t cyclotomic_index = 0;
  /// Nothing for a cyclotomic ring whose own transform reduces.
  std::optional<ring::Reduction> reduction;
  /// In a split ring, a ciphertext may hold a word of so many bits for each row.
  std::size_t packed_bits = 1;
  std::vector<Word> plain_moduli;
  std::vector<Word> moduli;
  std::vector<Word> special_moduli;
  /// The products in a row that the moduli were chosen for.
  std::size_t depth = 0;
  /// The digits of a ciphertext in positional form.
  std::size_t digits = 1;
  int scale_bits = 0;
  std::size_t level_primes = 1;
  SecretDistribution secret;
  double sigma = 3.2;
  /// Set for a key that no one holds alone.
  std::optional<Parties> parties;

  /// The modulus of the type `mod`; 0 unless there is just one plaintext modulus.
  [[nodiscard]] Word residue_modulus() const { return plain_moduli.size() == 1 ? plain_moduli[0] : 0; }
  bool operator==(const CryptoParameters&) const = default;
};

/// Which evaluation keys there are, and how large their rows are.
struct KeySet {
  bool product_key = false;
  std::size_t key_row_primes = 1;
  std::size_t word_bits = 0;
  /// With 0 there are no keys that add up all slots.
  std::size_t rotation_primes = 0;
  std::size_t rotation_radix = 2;
  /// There is a key to rotate packed words to the right by each of these.
  std::vector<std::size_t> rotations;
  /// The cipher that tables may be uploaded in, or empty.
  std::string transcipher;

  bool operator==(const KeySet&) const = default;
};

/// The columns that tables have. It knows no program.
struct Schema {
  /// Those that `encrypt` reads.
  std::vector<ColumnSpec> columns;
  /// The names of the integers that are stored bit by bit, whether they are encrypted or computed.
  std::vector<std::string> bit_columns;
  /// The slots of a fresh table that hold no row repeat the first row of their batch, and so show nothing in
  /// a result but that row. Otherwise they hold a constant, which makes totals cheaper.
  bool first_row_padding = false;
  /// Statements CREATE TABLE, in place of `columns`; or empty.
  std::string sql;
  /// The names of the results that a later circuit reads.
  std::vector<std::string> passed_columns;

  [[nodiscard]] bool wants_bits(std::string_view column) const {
    return std::ranges::any_of(bit_columns,
                               [column](const std::string& name) { return names_match(name, column); });
  }
  bool operator==(const Schema&) const = default;
};

/// What is asked of real results.
struct Precision {
  /// Errors are at most 2^-bits. With none, they are at most 2^-default_bits of each result's own unit.
  std::optional<int> bits;
  /// They are so even after the noise that `decrypt` adds.
  bool for_sharing = true;
  /// How much of a unit of the last digit the error may be, before the rounding adds half a unit.
  double last_digit_error = 0.5;
  /// It is not stored: `paramgen` may aim higher than `eval` demands.
  int default_bits = kDefaultPrecision;

  bool operator==(const Precision&) const = default;
};

/// What `paramgen` was asked for, and `eval` and `decrypt` take as their defaults.
struct Purpose {
  /// Reports show these names. Only that of a built-in has an effect: it gets `options`.
  std::vector<std::string> circuits;
  BuiltinOptions options;
  /// One owner has every input and keeps the results, so nothing is flooded or masked.
  bool no_sharing = false;
  /// There is room to flood a last result, so that its noise hides its inputs.
  bool has_headroom = false;
  Precision precision;
  /// Functions of reals were approximated to 2^-function_bits of the radius of their values.
  int function_bits = 0;

  bool operator==(const Purpose&) const = default;
};

struct ParameterSpec {
  CryptoParameters crypto;
  KeySet keys;
  Schema schema;
  Purpose purpose;

  bool operator==(const ParameterSpec&) const = default;
};

}  // namespace params
}  // namespace hetool
