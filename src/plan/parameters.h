#pragma once

#include "circuit/builtins.h"
#include "schemes/bfv/setting.h"
#include "security/problem.h"

namespace hetool {

constexpr std::size_t kMaxKeyPrimes = 96;
constexpr std::size_t kMaxPlainModuli = 8;
constexpr std::size_t kMaxRotationRadix = 16;

/// Parameters as a file states them: not yet checked.
struct ParameterSpec {
  std::string scheme = "bfv";
  std::size_t cyclotomic_index = 0;
  std::vector<Word> plain_moduli{2};
  std::vector<Word> moduli;
  std::vector<Word> special_moduli;
  std::size_t key_row_primes = 1;
  SecretDistribution secret;
  double sigma = 3.2;
  /// As in bfv::Constants.
  std::size_t rotation_primes = 0;
  std::size_t rotation_radix = 2;

  /// What they were made for: circuits to run one after another, and the columns that those read.
  std::vector<std::string> circuits;
  Settings settings;
  std::vector<ColumnSpec> inputs;
  /// Under an odd modulus, the integers that they need bit by bit: inputs, or outputs that a later one reads.
  std::vector<std::string> bit_columns;
  /// With 0, there is no key for products.
  std::size_t depth = 0;

  /// That of the type `mod`; 0 if there are several plaintext moduli.
  [[nodiscard]] Word residue_modulus() const { return plain_moduli.size() == 1 ? plain_moduli[0] : 0; }

  bool operator==(const ParameterSpec&) const = default;
};

/// Parameters that the engine can work with, though they may be weak.
class Parameters {
 public:
  /// Refuses what is not valid. `origin` names the file in messages.
  Parameters(ParameterSpec spec, const std::string& origin);

  [[nodiscard]] const ParameterSpec& spec() const { return spec_; }
  [[nodiscard]] const bfv::Setting& setting() const { return setting_; }
  [[nodiscard]] const ring::RingShape& shape() const { return setting_.shape(); }
  [[nodiscard]] std::size_t slots() const { return slots_; }

  [[nodiscard]] rns::Basis chain() const { return setting_.basis(setting_.top_level()); }
  [[nodiscard]] rns::Basis key_basis() const { return setting_.basis(setting_.key_primes()); }
  [[nodiscard]] double log2_key_modulus() const { return setting_.bits(setting_.key_primes()); }
  /// What an attacker who holds the keys has to solve.
  [[nodiscard]] security::Problem problem() const {
    return {shape().dimension, log2_key_modulus(), spec_.sigma, spec_.secret};
  }

  /// Modulo 2, every column is encrypted bit by bit.
  [[nodiscard]] bool is_bit_sliced() const { return spec_.plain_moduli[0] == 2; }
  /// How many whole values can be told apart.
  [[nodiscard]] mpz_class capacity() const;
  /// How a column in the clear becomes an encrypted one.
  [[nodiscard]] Encoding encoding_for(const ColumnSpec& column, bool needs_bits) const;

 private:
  ParameterSpec spec_;
  bfv::Setting setting_;
  std::size_t slots_;
};

/// Why the engine cannot take it, or nothing.
[[nodiscard]] std::optional<std::string> problem_with_plain_modulus(Word modulus);
[[nodiscard]] std::optional<std::string> problem_with_sigma(double sigma);
/// Why `capacity` values are too few to tell those of a range apart, as the end of a sentence; or nothing.
[[nodiscard]] std::optional<std::string> overflow_of(const Range& range, const mpz_class& capacity);
/// Past this a sparse secret would be harder to guess than the ternary one that blinds a public key.
[[nodiscard]] inline std::size_t max_secret_weight(std::size_t dimension) { return dimension / 2; }

/// The rings for a plaintext modulus, for a message.
[[nodiscard]] std::string describe_rings(Word plain_modulus);

}  // namespace hetool
