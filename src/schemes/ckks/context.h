#pragma once

#include <compare>
#include <memory>

#include "params/spec.h"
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
  /// `chain` and `special` are the spec's moduli. The chain ends in `depth` levels, for rescaling.
  Context(const ParameterSpec& spec, const ring::RingShape& shape, Basis chain, Basis special);

  [[nodiscard]] const CryptoParameters& crypto() const { return crypto_; }
  [[nodiscard]] const KeySet& keys() const { return keys_; }
  [[nodiscard]] const ring::RingShape& shape() const { return shape_; }
  [[nodiscard]] const Basis& special() const { return special_; }
  [[nodiscard]] std::size_t dimension() const { return shape_.dimension; }
  [[nodiscard]] std::size_t slots() const { return dimension() / 2; }
  [[nodiscard]] std::size_t top_level() const { return chain_.size(); }
  /// No rescaling goes below it.
  [[nodiscard]] std::size_t base_level() const { return top_level() - crypto_.depth * level_primes(); }
  [[nodiscard]] std::size_t level_primes() const { return crypto_.level_primes; }
  [[nodiscard]] Basis basis(std::size_t level) const { return chain_.prefix(level); }
  /// What values in [-1, 1] are scaled by. No rescaling divides by less, so products do not grow.
  [[nodiscard]] const mpz_class& usual_scale() const { return usual_scale_; }

  /// The primes of each row of a switching key, as far as a level has them.
  [[nodiscard]] std::vector<Basis> rows(std::size_t level) const { return runs(level, keys_.key_row_primes); }
  [[nodiscard]] std::vector<Basis> digits(const KeySwitch& method) const {
    return runs(method.level, method.digit_rows * keys_.key_row_primes);
  }
  [[nodiscard]] std::unique_ptr<rlwe::Gadget> gadget(const KeySwitch& method) const;

  /// The exponents of the automorphisms that have keys: conjugation, then rotations by 1, 2, 4, ... slots.
  /// Stored keys have this order.
  [[nodiscard]] std::vector<std::size_t> rotations() const;

 private:
  [[nodiscard]] std::vector<Basis> runs(std::size_t level, std::size_t primes) const;

  CryptoParameters crypto_;
  KeySet keys_;
  ring::RingShape shape_;
  Basis chain_;
  Basis special_;
  mpz_class usual_scale_;
};

}  // namespace hetool::ckks
