#pragma once

#include <algorithm>
#include <compare>

#include "rlwe/ciphertext.h"

/// The scheme of Fan and Vercauteren (2012). A ciphertext modulo Q has the phase Q (m / t + v), for a
/// plaintext m modulo t and a noise v. It decrypts while every coefficient of v is below 1 / 2t.
namespace hetool::bfv {

using rlwe::Basis;
using rlwe::Ciphertext;
using rlwe::Poly;
using rlwe::Ring;
using rlwe::SmallPoly;

/// The public constants of the scheme.
///
/// Its primes stand in one line: the chain, the special primes that only keys have, and auxiliary ones that
/// only products use. Every modulus is a prefix of that line, so a count of primes names it. A ciphertext's
/// count is its level.
class Setting {
 public:
  Setting(const ring::RingShape& shape, Word plain_modulus, double sigma, const Basis& chain,
          const Basis& special);

  [[nodiscard]] const ring::RingShape& shape() const { return shape_; }
  [[nodiscard]] Word plain_modulus() const { return plain_modulus_; }
  [[nodiscard]] double sigma() const { return sigma_; }

  [[nodiscard]] std::size_t top_level() const { return top_level_; }
  [[nodiscard]] std::size_t key_primes() const { return key_primes_; }
  /// A public key encrypts with one special prime, if there is one, and drops it.
  [[nodiscard]] std::size_t encryption_primes() const { return std::min(top_level_ + 1, key_primes_); }
  [[nodiscard]] std::size_t all_primes() const { return primes_.size(); }
  /// Products need a special prime, for their masks.
  [[nodiscard]] bool can_multiply() const { return key_primes_ > top_level_; }

  [[nodiscard]] Basis basis(std::size_t primes) const { return primes_.prefix(primes); }
  /// log2 of the product of the first `primes` primes.
  [[nodiscard]] double bits(std::size_t primes) const { return bits_.at(primes); }

 private:
  ring::RingShape shape_;
  Word plain_modulus_;
  double sigma_;
  std::size_t top_level_;
  std::size_t key_primes_;
  Basis primes_;
  std::vector<double> bits_;
};

/// The moduli of a tensor product, as counts of primes. The left operand is taken modulo Q, the first `level`
/// primes, and the right one modulo P, the rest of the first `primes`.
struct Tensor {
  std::size_t level = 0;
  std::size_t primes = 0;
  auto operator<=>(const Tensor&) const = default;
};

enum class Side { left, right };

/// How the part in s^2 is switched back: at which level, with digits of how many primes, under how many of
/// the key's primes, and into a tensor product of how many.
struct Relinearisation {
  std::size_t level = 0;
  std::size_t digit_primes = 0;
  std::size_t key_primes = 0;
  std::size_t tensor_primes = 0;

  [[nodiscard]] std::size_t digits() const { return divide_rounding_up(level, digit_primes); }
  auto operator<=>(const Relinearisation&) const = default;
};

/// Everything that is chosen about one product.
struct ProductMethod {
  Tensor tensor;
  Relinearisation relinearisation;
  std::size_t result_level = 0;
};

}  // namespace hetool::bfv
