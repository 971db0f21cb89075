#pragma once

#include <variant>

#include "compile/builtins.h"
#include "schemes/ckks/context.h"
#include "schemes/exact/context.h"
#include "security/problem.h"

namespace hetool {

constexpr std::size_t kMaxKeyPrimes = 96;
constexpr std::size_t kMaxPlainModuli = 8;
constexpr std::size_t kMaxRotationRadix = 16;

constexpr int kDefaultPrecision = 20;
constexpr int kMaxPrecision = 100;

/// What is asked of real results.
struct Precision {
  /// Errors are at most 2^-bits. With none, they are at most 2^-default_bits of each result's own unit.
  std::optional<int> bits;
  /// They are so even after the noise that `decrypt` adds.
  bool for_sharing = true;
  /// How much of a unit of the last digit the error may be, before the rounding adds half a unit. Parameters
  /// of format version 1 were sized for a whole unit, and would miss their precision with one digit fewer.
  double last_digit_error = 0.5;
  /// It is not stored: `paramgen` may aim higher than `eval` demands.
  int default_bits = kDefaultPrecision;

  bool operator==(const Precision&) const = default;
};

/// What only parameters for CKKS have.
struct RealSpec {
  /// As in ckks::Constants.
  int scale_bits = 0;
  std::size_t level_primes = 1;
  bool product_key = false;
  Precision precision;
  /// As in real::Target.
  int function_bits = 0;

  bool operator==(const RealSpec&) const = default;
};

/// Parameters as a file states them: not yet checked.
struct ParameterSpec {
  /// With it the scheme is CKKS, which has no plaintext modulus; and otherwise that of `variant`.
  std::optional<RealSpec> reals;
  std::size_t cyclotomic_index = 0;
  std::vector<Word> plain_moduli{2};
  std::vector<Word> moduli;
  std::vector<Word> special_moduli;
  std::size_t key_row_primes = 1;
  SecretDistribution secret;
  double sigma = 3.2;
  /// As in the scheme's constants.
  std::size_t rotation_primes = 0;
  std::size_t rotation_radix = 2;
  exact::Variant variant = exact::Variant::hps;
  std::size_t word_bits = 0;
  std::size_t digits = 1;
  /// Nothing for a ring whose own transform reduces.
  std::optional<ring::Reduction> padded;

  /// The cipher that tables may be uploaded in, or empty.
  std::string transcipher;
  /// The slots of a fresh table that hold no row repeat the first row of their batch, and so show nothing in
  /// a result but that row. Otherwise they hold 0, or under CKKS the lowest value, which makes totals
  /// cheaper.
  bool first_row_padding = false;
  /// One owner has every input and keeps the results, so nothing is flooded or masked.
  bool no_sharing = false;

  /// What they were made for: circuits to run one after another, and the columns that those read.
  std::vector<std::string> circuits;
  Settings settings;
  std::vector<ColumnSpec> inputs;
  /// Under an odd modulus, the integers that they need bit by bit: inputs, or outputs that a later one reads.
  std::vector<std::string> bit_columns;
  /// For integers, 0 means that there is no key for products.
  std::size_t depth = 0;

  [[nodiscard]] std::string scheme() const {
    return reals ? "ckks" : std::string(exact::scheme_name(variant));
  }
  /// That of the type `mod`; 0 unless there is just one plaintext modulus.
  [[nodiscard]] Word residue_modulus() const { return plain_moduli.size() == 1 ? plain_moduli[0] : 0; }

  bool operator==(const ParameterSpec&) const = default;
};

/// What the keys consist of, in any scheme.
struct KeyLayout {
  rns::Basis chain;
  /// That of the public key and of the key for products. The first encrypts on a part of it.
  rns::Basis basis;
  rns::Basis encryption_basis;
  /// The primes of each row; none if there is no such key.
  std::vector<rns::Basis> product_rows;
  /// The exponent of each rotation key.
  std::vector<std::size_t> rotations;
  rns::Basis rotation_basis;
  std::vector<rns::Basis> rotation_rows;
  /// The polynomials of a public key or a row. The second half of them comes from a seed.
  std::size_t parts = 2;
};

/// Parameters that the engine can work with, though they may be weak.
class Parameters {
 public:
  /// Refuses what is not valid. `origin` names the file in messages.
  Parameters(ParameterSpec spec, const std::string& origin);

  [[nodiscard]] const ParameterSpec& spec() const { return spec_; }
  [[nodiscard]] bool is_real() const { return spec_.reals.has_value(); }
  /// Each is for its own scheme only.
  [[nodiscard]] const exact::Setting& setting() const { return std::get<exact::Setting>(setting_); }
  [[nodiscard]] const ckks::Setting& real_setting() const { return std::get<ckks::Setting>(setting_); }

  [[nodiscard]] const ring::RingShape& shape() const;
  [[nodiscard]] std::size_t slots() const;
  /// How many ciphertexts hold one wire of a batch.
  [[nodiscard]] std::size_t passes() const { return std::max<std::size_t>(spec_.plain_moduli.size(), 1); }
  /// `preferred`, unless the primes are too wide for it.
  [[nodiscard]] const kernels::Backend& backend(const kernels::Backend& preferred) const;

  [[nodiscard]] const KeyLayout& keys() const { return keys_; }
  [[nodiscard]] const rns::Basis& chain() const { return keys_.chain; }
  [[nodiscard]] const rns::Basis& key_basis() const { return keys_.basis; }
  [[nodiscard]] double log2_key_modulus() const {
    return static_cast<double>(spec_.digits) * key_basis().log2();
  }
  /// What an attacker who holds the keys has to solve.
  [[nodiscard]] security::Problem problem() const {
    return {shape().dimension, log2_key_modulus(), spec_.sigma, spec_.secret};
  }
  /// YASHE's public key is an instance of NTRU as well, and is never taken as secure.
  [[nodiscard]] bool is_ntru() const { return spec_.variant == exact::Variant::yashe; }
  /// By the modern model.
  [[nodiscard]] double security_bits() const;

  /// Modulo 2, every column is encrypted bit by bit.
  [[nodiscard]] bool is_bit_sliced() const { return spec_.residue_modulus() == 2; }
  /// How many whole values can be told apart.
  [[nodiscard]] mpz_class capacity() const;
  /// How a column in the clear becomes an encrypted one. It refuses a type that the scheme cannot hold.
  [[nodiscard]] Encoding encoding_for(const ColumnSpec& column, bool needs_bits) const;

 private:
  ParameterSpec spec_;
  std::variant<exact::Setting, ckks::Setting> setting_;
  KeyLayout keys_;
};

/// Why the engine cannot take it, or nothing.
[[nodiscard]] std::optional<std::string> problem_with_plain_modulus(Word modulus);
[[nodiscard]] std::optional<std::string> problem_with_sigma(double sigma);
/// Why `capacity` values are too few to tell those of a range apart, as the end of a sentence; or nothing.
[[nodiscard]] std::optional<std::string> overflow_of(const Range& range, const mpz_class& capacity);
/// Past this a sparse secret would be harder to guess than the ternary one that blinds a public key.
[[nodiscard]] inline std::size_t max_secret_weight(std::size_t dimension) { return dimension / 2; }

/// The rings for a plaintext modulus, or with 0 for reals, for a message.
[[nodiscard]] std::string describe_rings(Word plain_modulus);

}  // namespace hetool
