#pragma once

#include <algorithm>
#include <compare>

#include "base/secret_distribution.h"
#include "ring/automorphism.h"
#include "rlwe/ciphertext.h"
#include "schemes/exact/variant.h"

/// What the schemes for integers share. As in that of Fan and Vercauteren (2012), a ciphertext modulo Q has
/// the phase Q (m / t + v), for a plaintext m modulo t and a noise v. It decrypts while every coefficient of
/// v is below 1 / 2t.
namespace hetool::exact {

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
  Variant variant = Variant::hps;
  /// If not 0, the key for products has a row for each word of this size, and not for runs of primes.
  std::size_t word_bits = 0;
  /// Under HPR the chain is the base p, there are no special primes, and Q is this power of p.
  std::size_t digits = 1;
  std::size_t packed_bits = 1;
  /// The keys for sums over slots should serve many sums at once, if the ring and the radix allow it.
  bool wants_joint_sums = false;
};

/// The modulus of a tensor product: the first `primes` primes, and under BGV others that trim it to size.
/// Operands enter it at `level`.
struct Tensor {
  std::size_t level = 0;
  std::size_t primes = 0;
  std::vector<Word> trim;

  auto operator<=>(const Tensor&) const = default;
};

/// With no prime to drop, a mask is the public key times a factor of this many bits.
constexpr int kTopMaskBits = 16;

enum class Side { left, right };

/// How a key is switched: at which level, with digits of up to how many primes, and under how many of the
/// key's primes, or under HPR of its digits.
struct KeySwitch {
  std::size_t level = 0;
  std::size_t digit_primes = 0;
  std::size_t key_primes = 0;
  /// If not 0, the digits are words.
  std::size_t word_bits = 0;

  auto operator<=>(const KeySwitch&) const = default;
};

/// How the part in s^2 is switched back.
struct Relinearisation : KeySwitch {
  /// Whether its terms join those of the tensor product, or are evaluated apart.
  bool joins = false;
};

/// How a ciphertext is made ready for any rotations of its packed words (Halevi and Shoup 2018). Their keys
/// are prepared just once: the last row is cut short at the level, and the primes to divide by follow that
/// row's end.
struct Hoisting {
  std::size_t level = 0;
  /// The rows of a key that share a digit.
  std::size_t digit_rows = 1;
  std::size_t spare_primes = 0;
};

/// Everything that is chosen about one product.
struct ProductMethod {
  Tensor tensor;
  Relinearisation relinearisation;
  std::size_t result_level = 0;
};

/// The public constants of the scheme, and what follows from them.
///
/// Its primes stand in one line: the chain, the special primes that only keys have, and auxiliary ones that
/// only products use. Every modulus is a prefix of that line, so a count of primes names it. A ciphertext's
/// count is its level. Under HPR a level counts digits, each on all of the chain.
class Context {
 public:
  explicit Context(Constants constants);

  [[nodiscard]] Variant variant() const { return constants_.variant; }
  [[nodiscard]] bool has_digits() const { return variant() == Variant::hpr; }
  /// Whether plaintexts are kept times the M of Ring::montgomery.
  [[nodiscard]] bool is_in_montgomery_form() const {
    return variant() == Variant::bgv && shape().reduction == ring::Reduction::montgomery;
  }
  [[nodiscard]] const ring::RingShape& shape() const { return constants_.shape; }
  [[nodiscard]] const std::vector<Word>& plain_moduli() const { return constants_.plain_moduli; }
  /// A bound on noise that holds for it holds for the others.
  [[nodiscard]] Word largest_plain_modulus() const { return *std::ranges::max_element(plain_moduli()); }
  [[nodiscard]] double plain_bits() const { return plain_bits_; }
  [[nodiscard]] const SecretDistribution& secret() const { return constants_.secret; }
  [[nodiscard]] double sigma() const { return constants_.sigma; }

  [[nodiscard]] std::size_t top_level() const { return top_level_; }
  [[nodiscard]] std::size_t key_primes() const { return key_primes_; }
  /// A public key encrypts with one special prime, if there is one, and drops it.
  [[nodiscard]] std::size_t encryption_primes() const { return std::min(top_level_ + 1, key_primes_); }
  [[nodiscard]] std::size_t all_primes() const { return primes_.size(); }
  [[nodiscard]] bool can_multiply() const { return constants_.multiplies; }
  [[nodiscard]] std::size_t word_bits() const { return constants_.word_bits; }
  /// The rows of the key for products; 0 if there is none.
  [[nodiscard]] std::size_t product_rows() const;
  [[nodiscard]] bool can_sum_slots() const { return rotation_primes() > 0; }
  [[nodiscard]] std::size_t rotation_primes() const { return constants_.rotation_primes; }
  [[nodiscard]] const std::vector<ring::Rotation>& rotations() const { return rotations_; }
  /// Whether stage k, from 1, has the exponent 2^k + 1, as Evaluator::sum_slots needs for several values.
  [[nodiscard]] bool sums_jointly() const;
  /// log2 of how many slots they add up.
  [[nodiscard]] double summed_slot_bits() const;

  [[nodiscard]] Basis basis(std::size_t primes) const { return primes_.prefix(primes); }
  [[nodiscard]] Basis basis(const Tensor& tensor) const;
  [[nodiscard]] const Basis& chain() const { return constants_.chain; }
  /// log2 of the product of the first `primes` primes, or under HPR of p to that power.
  [[nodiscard]] double bits(std::size_t primes) const { return bits_.at(primes); }
  [[nodiscard]] double bits(const Tensor& tensor) const;
  /// log2 of how much a product may exceed its factors' largest coefficients multiplied.
  [[nodiscard]] double expansion_bits() const;
  /// The same for t times a part of a tensor product, with room for its sign and for the terms of a key.
  [[nodiscard]] double quotient_bits() const;

  /// A ciphertext of a level is so many polynomials on such primes.
  [[nodiscard]] std::size_t parts(std::size_t level = 1) const;
  [[nodiscard]] Basis part_basis(std::size_t level) const { return has_digits() ? chain() : basis(level); }
  [[nodiscard]] std::size_t limbs(std::size_t level) const {
    return parts(level) * (has_digits() ? chain().size() : level);
  }
  [[nodiscard]] std::size_t level_of(const Basis& basis, std::size_t parts) const {
    return has_digits() ? parts / 2 : basis.size();
  }
  [[nodiscard]] std::size_t level_of(const Ciphertext& ciphertext) const {
    return level_of(ciphertext.basis(), ciphertext.parts.size());
  }

  /// The level at which each row of a switching key ends. Rows have `row_primes` primes, but the first such
  /// run is halved again and again, since a low level has no room for a large digit.
  [[nodiscard]] const std::vector<std::size_t>& row_ends() const { return row_ends_; }
  /// Whether a key that is made ready for one method serves another too, once it has enough primes.
  [[nodiscard]] bool shares_key(const KeySwitch& first, const KeySwitch& second) const;
  /// Those of a rotation key: the rows that leave it a prime to divide by.
  [[nodiscard]] std::vector<std::size_t> rotation_row_ends() const;
  [[nodiscard]] std::size_t packed_bits() const { return constants_.packed_bits; }
  /// Rotating packed words to the right by `amount` shifts the slots by so many, with this automorphism.
  [[nodiscard]] std::size_t word_shift(std::size_t amount) const {
    return shape().dimension / packed_bits() * amount;
  }
  [[nodiscard]] std::size_t word_rotation(std::size_t amount) const {
    return ring::shifting_exponent(shape(), word_shift(amount));
  }
  /// The rows of the keys for that, or digits of so many rows, up to a level. None is halved.
  [[nodiscard]] std::vector<Basis> word_rows(std::size_t level, std::size_t digit_rows = 1) const;
  [[nodiscard]] std::size_t row_primes() const { return constants_.row_primes; }
  /// Where the spare primes of a Hoisting begin.
  [[nodiscard]] std::size_t first_spare(std::size_t level) const {
    return std::min(divide_rounding_up(level, row_primes()) * row_primes(), top_level_);
  }

  /// The limbs of all keys for sums over slots, less the halves that come from seeds.
  [[nodiscard]] std::size_t rotation_key_limbs() const {
    return rotations_.size() * rotation_row_ends().size() * rotation_primes();
  }
  /// Joins the rows up to `level`, which ends one, into digits of at most `digit_primes` primes or of one
  /// row.
  [[nodiscard]] std::vector<std::size_t> digit_ends(std::size_t level, std::size_t digit_primes) const;
  [[nodiscard]] std::size_t digit_count(const KeySwitch& method) const;
  /// The runs of primes that have these ends.
  [[nodiscard]] std::vector<Basis> runs(const std::vector<std::size_t>& ends) const;

 private:
  [[nodiscard]] Basis auxiliary_primes() const;

  Constants constants_;
  double plain_bits_;
  std::size_t top_level_;
  std::size_t key_primes_;
  Basis primes_;
  std::vector<double> bits_;
  std::vector<std::size_t> row_ends_;
  std::vector<ring::Rotation> rotations_;
};

/// The number of least size that equals `value` modulo t. A weight multiplies noise by its size.
[[nodiscard]] std::int64_t centred(const mpz_class& value, Word plain_modulus);

}  // namespace hetool::exact
