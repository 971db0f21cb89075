#pragma once

#include <algorithm>
#include <compare>

#include "base/secret_distribution.h"
#include "ring/automorphism.h"
#include "rlwe/ciphertext.h"

/// The scheme of Fan and Vercauteren (2012). A ciphertext modulo Q has the phase Q (m / t + v), for a
/// plaintext m modulo t and a noise v. It decrypts while every coefficient of v is below 1 / 2t.
namespace hetool::bfv {

using rlwe::Basis;
using rlwe::Ciphertext;
using rlwe::Poly;
using rlwe::Ring;
using rlwe::SmallPoly;

/// What is chosen before there are keys.
struct Constants {
  ring::RingShape shape;
  /// Each ciphertext has one of them, and the keys serve all. Each is 2 or a prime that is in neither basis.
  std::vector<Word> plain_moduli;
  Basis chain;
  Basis special;
  /// How many primes of the chain share a row of a switching key.
  std::size_t row_primes = 1;
  SecretDistribution secret;
  double sigma = 3.2;
  /// Whether there is a key for relinearisation.
  bool multiplies = true;
  /// The keys for sums over slots cover this many primes; with 0 there are none. See ring::summing_rotations.
  std::size_t rotation_primes = 0;
  std::size_t rotation_radix = 2;
};

/// The public constants of the scheme, and what follows from them.
///
/// Its primes stand in one line: the chain, the special primes that only keys have, and auxiliary ones that
/// only products use. Every modulus is a prefix of that line, so a count of primes names it. A ciphertext's
/// count is its level.
class Setting {
 public:
  explicit Setting(Constants constants);

  [[nodiscard]] const ring::RingShape& shape() const { return constants_.shape; }
  [[nodiscard]] const std::vector<Word>& plain_moduli() const { return constants_.plain_moduli; }
  /// A bound on noise that holds for it holds for the others.
  [[nodiscard]] Word largest_plain_modulus() const { return *std::ranges::max_element(plain_moduli()); }
  [[nodiscard]] const SecretDistribution& secret() const { return constants_.secret; }
  [[nodiscard]] double sigma() const { return constants_.sigma; }

  [[nodiscard]] std::size_t top_level() const { return top_level_; }
  [[nodiscard]] std::size_t key_primes() const { return key_primes_; }
  /// A public key encrypts with one special prime, if there is one, and drops it.
  [[nodiscard]] std::size_t encryption_primes() const { return std::min(top_level_ + 1, key_primes_); }
  [[nodiscard]] std::size_t all_primes() const { return primes_.size(); }
  /// Products need a special prime, for their masks.
  [[nodiscard]] bool can_multiply() const { return constants_.multiplies && key_primes_ > top_level_; }
  [[nodiscard]] bool can_sum_slots() const { return rotation_primes() > 0; }
  [[nodiscard]] std::size_t rotation_primes() const { return constants_.rotation_primes; }
  [[nodiscard]] const std::vector<ring::Rotation>& rotations() const { return rotations_; }
  /// log2 of how many slots they add up.
  [[nodiscard]] double summed_slot_bits() const;

  [[nodiscard]] Basis basis(std::size_t primes) const { return primes_.prefix(primes); }
  /// log2 of the product of the first `primes` primes.
  [[nodiscard]] double bits(std::size_t primes) const { return bits_.at(primes); }

  /// The level at which each row of a switching key ends. Rows have `row_primes` primes, but the first such
  /// run is halved again and again, since a low level has no room for a large digit.
  [[nodiscard]] const std::vector<std::size_t>& row_ends() const { return row_ends_; }
  /// Those of a rotation key: the rows that leave it a prime to divide by.
  [[nodiscard]] std::vector<std::size_t> rotation_row_ends() const;
  /// Of all rotation keys, less the halves that come from seeds.
  [[nodiscard]] std::size_t rotation_key_limbs() const {
    return rotations_.size() * rotation_row_ends().size() * rotation_primes();
  }
  /// Joins the rows up to `level`, which ends one, into digits of at most `digit_primes` primes or of one
  /// row.
  [[nodiscard]] std::vector<std::size_t> digit_ends(std::size_t level, std::size_t digit_primes) const;
  /// The runs of primes that have these ends.
  [[nodiscard]] std::vector<Basis> runs(const std::vector<std::size_t>& ends) const;

 private:
  Constants constants_;
  std::size_t top_level_;
  std::size_t key_primes_;
  Basis primes_;
  std::vector<double> bits_;
  std::vector<std::size_t> row_ends_;
  std::vector<ring::Rotation> rotations_;
};

/// The number of least size that equals `value` modulo t. A weight multiplies noise by its size.
[[nodiscard]] std::int64_t centred(const mpz_class& value, Word plain_modulus);

/// The moduli of a tensor product, as counts of primes. The left operand is taken modulo Q, the first `level`
/// primes, and the right one modulo P, the rest of the first `primes`.
struct Tensor {
  std::size_t level = 0;
  std::size_t primes = 0;
  auto operator<=>(const Tensor&) const = default;
};

enum class Side { left, right };

/// How a key is switched: at which level, with digits of up to how many primes, and under how many of the
/// key's primes.
struct KeySwitch {
  std::size_t level = 0;
  std::size_t digit_primes = 0;
  std::size_t key_primes = 0;

  auto operator<=>(const KeySwitch&) const = default;
};

/// How the part in s^2 is switched back, and into a tensor product of how many primes.
struct Relinearisation : KeySwitch {
  std::size_t tensor_primes = 0;

  auto operator<=>(const Relinearisation&) const = default;
};

/// Everything that is chosen about one product.
struct ProductMethod {
  Tensor tensor;
  Relinearisation relinearisation;
  std::size_t result_level = 0;
};

}  // namespace hetool::bfv
