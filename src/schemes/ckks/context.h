#pragma once

#include <compare>
#include <memory>

#include "base/secret_distribution.h"
#include "rlwe/gadget.h"

/// Approximate arithmetic in full RNS (Cheon, Han, Kim, Kim and Song 2018). A ciphertext's phase is a scale
/// times its values, plus noise. Its level is the number of primes that it has left.
namespace hetool::ckks {

using rlwe::Ciphertext;
using rns::Basis;
using rns::Poly;

/// Values are encoded in fixed point with this many bits after the point, so no larger scale is of use.
constexpr int kFractionBits = 122;
constexpr int kMaxScaleBits = 116;
constexpr std::size_t kMaxLevelPrimes = 3;

struct Constants {
  ring::RingShape shape;
  /// The last `depth` times `level_primes` of them are for rescaling.
  Basis chain;
  Basis special;
  std::size_t depth = 0;
  std::size_t level_primes = 1;
  int scale_bits = 0;
  std::size_t row_primes = 1;
  SecretDistribution secret;
  double sigma = 3.2;
  bool multiplies = false;
  /// The keys for sums over slots cover this many primes of the chain; with 0 there are none.
  std::size_t rotation_primes = 0;
};

/// How a key is switched: at which level, with how many rows of the key to a digit, and under how many of the
/// special primes.
struct KeySwitch {
  std::size_t level = 0;
  std::size_t digit_rows = 0;
  std::size_t special = 0;

  auto operator<=>(const KeySwitch&) const = default;
};

/// The public constants of the scheme, and what follows from them.
class Context {
 public:
  explicit Context(Constants constants);

  [[nodiscard]] const Constants& constants() const { return constants_; }
  [[nodiscard]] std::size_t dimension() const { return constants_.shape.dimension; }
  [[nodiscard]] std::size_t slots() const { return dimension() / 2; }
  [[nodiscard]] std::size_t top_level() const { return constants_.chain.size(); }
  /// No rescaling goes below it.
  [[nodiscard]] std::size_t base_level() const { return top_level() - constants_.depth * level_primes(); }
  [[nodiscard]] std::size_t level_primes() const { return constants_.level_primes; }
  [[nodiscard]] Basis basis(std::size_t level) const { return constants_.chain.prefix(level); }
  /// What values in [-1, 1] are scaled by. No rescaling divides by less, so products do not grow.
  [[nodiscard]] const mpz_class& usual_scale() const { return usual_scale_; }

  /// The primes of each row of a switching key, as far as a level has them.
  [[nodiscard]] std::vector<Basis> rows(std::size_t level) const {
    return runs(level, constants_.row_primes);
  }
  [[nodiscard]] std::vector<Basis> digits(const KeySwitch& method) const {
    return runs(method.level, method.digit_rows * constants_.row_primes);
  }
  [[nodiscard]] Basis key_basis(const KeySwitch& method) const;
  [[nodiscard]] std::unique_ptr<rlwe::Gadget> gadget(const KeySwitch& method) const;

  /// The exponents of the automorphisms that have keys: conjugation, then rotations by 1, 2, 4, ... slots.
  /// Stored keys have this order.
  [[nodiscard]] std::vector<std::size_t> rotations() const;

 private:
  [[nodiscard]] std::vector<Basis> runs(std::size_t level, std::size_t primes) const;

  Constants constants_;
  mpz_class usual_scale_;
};

}  // namespace hetool::ckks
