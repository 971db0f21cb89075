#pragma once

#include "rlwe/flooding.h"
#include "rlwe/noise.h"
#include "schemes/exact/context.h"

namespace hetool::exact {

using rlwe::Noise;

/// A ciphertext exceeds its bound with probability at most 2^-kFailureBits.
constexpr double kFailureBits = 64;
/// A result counts as decryptable if its bound leaves this much.
constexpr double kMinBudgetBits = 1;

/// What is publicly known about a ciphertext.
struct Estimate {
  std::size_t level = 0;
  Noise noise;
  /// A flood's coefficients are independent, and so stay this far below what its embeddings allow. Only
  /// decryption can count on that.
  double flood_margin_bits = 0;
};

constexpr double kMostFloodMarginBits = 32;

/// No product, whatever its method, takes less than this from the budget of its operands.
[[nodiscard]] double least_product_bits(const Constants& constants);

/// Under HPR, decryption sees only the top digit. With one of this size, the rest take a tenth of a bit at
/// most.
[[nodiscard]] double least_digit_bits(const Constants& constants);

class ProductRules;

/// The average-case noise of each operation of Evaluator. It assumes, as is usual, that the parts of a
/// ciphertext and their rounding errors behave as uniform and independent; Evaluator::mask makes that so
/// where it would not be. Noises themselves may be correlated in any way.
class NoiseModel {
 public:
  explicit NoiseModel(const Context& context);

  [[nodiscard]] const Context& context() const { return *context_; }
  [[nodiscard]] const ProductRules& rules() const { return *rules_; }
  [[nodiscard]] const rlwe::SecretSpectrum& spectrum() const { return spectrum_; }
  /// The size of what a ciphertext is multiplied by to decrypt it.
  [[nodiscard]] Noise secret_size() const { return Noise::bounded(secret_bounds_); }
  /// log2 of what a product in Montgomery form may multiply noise by; 0 in any other.
  [[nodiscard]] double montgomery_bits() const { return montgomery_bits_; }

  [[nodiscard]] Estimate fresh_from_public_key() const;
  [[nodiscard]] Estimate fresh_from_secret_key() const;

  struct Term {
    const Estimate* estimate;
    /// From `weight_bits`.
    double weight_bits = 0;
  };
  /// log2 of a bound on what a weight multiplies noise by, under any of the plaintext moduli. It never falls
  /// as the weight grows, so a plan for the most rows holds for fewer.
  [[nodiscard]] double weight_bits(const mpz_class& weight) const;
  [[nodiscard]] Estimate sum(const std::vector<Term>& terms, bool with_plaintext, std::size_t level) const;
  [[nodiscard]] Estimate mask(std::size_t level) const;
  [[nodiscard]] Estimate lift(const Estimate& value, Side side, const Tensor& tensor) const;
  /// A sum of products, whose lifted operands come in pairs.
  [[nodiscard]] Estimate multiply(const std::vector<const Estimate*>& factors,
                                  const ProductMethod& method) const;
  /// By any plaintext.
  [[nodiscard]] Estimate multiply_plain(const Estimate& value, std::size_t level) const;
  /// The sum of `count` such values.
  [[nodiscard]] Estimate accumulate(const Estimate& value, std::size_t count, std::size_t level) const;
  [[nodiscard]] Estimate sum_slots(const Estimate& value, const KeySwitch& method) const;
  [[nodiscard]] Estimate sum_slots(std::span<const Estimate* const> values, const KeySwitch& method) const;
  /// The sum of `count` rotations of its packed words.
  [[nodiscard]] Estimate rotate(const Estimate& value, const Hoisting& method, std::size_t count) const;

  /// From rounding both parts to a modulus of this many bits.
  [[nodiscard]] Noise rounding(double modulus_bits) const { return phase_.shifted(-modulus_bits); }
  /// From rounding the part in s^2 to this level.
  [[nodiscard]] Noise square_rounding(std::size_t level) const {
    return square_phase_.shifted(-context_->bits(level));
  }
  [[nodiscard]] Noise key_switching(const KeySwitch& method) const;
  [[nodiscard]] Noise key_switching(const Hoisting& method) const;
  /// From all that follows the tensor product.
  [[nodiscard]] Noise relinearising(const ProductMethod& method) const;
  /// From one automorphism with its key switch.
  [[nodiscard]] Noise rotation(const KeySwitch& method) const {
    return key_switching(method) + rounding(context_->bits(method.level));
  }

  /// As the function of that name.
  [[nodiscard]] double least_product_bits() const;

  struct Flooded {
    rlwe::Flood flood;
    Estimate estimate;
  };
  /// The flood that hides a value's noise, and its bound after so many of those. Under a single key each
  /// comes with an encryption of zero.
  [[nodiscard]] Flooded flooded(const Estimate& value, std::size_t floods) const;
  /// The most that this takes of any budget.
  [[nodiscard]] double headroom_bits(std::size_t floods) const;

  /// How many more times the bound could double before decryption fails; negative once it may.
  [[nodiscard]] double budget_bits(const Noise& noise) const;
  [[nodiscard]] double last_budget_bits(const Estimate& result) const {
    return budget_bits(result.noise) + result.flood_margin_bits;
  }
  /// The same as decryption measures it. Under HPR that sees only the top digit.
  [[nodiscard]] double visible_budget_bits(const Noise& noise) const;

 private:
  [[nodiscard]] Noise encoding(std::size_t level) const;
  /// Those of an encryption by the public key, before it drops a prime.
  [[nodiscard]] Noise encryption_errors() const;
  /// The size of a public key's blinder, or under YASHE of g.
  [[nodiscard]] Noise blinder() const;
  /// A Gaussian of variance constant + factor |s|^(2 power).
  [[nodiscard]] Noise with_secret(double constant, double factor, int power) const;

  const Context* context_;
  const ProductRules* rules_;
  rlwe::SecretSpectrum spectrum_;
  Noise::PerBand secret_bounds_{};
  double montgomery_bits_;
  /// In the phase of the public key.
  Noise error_;
  /// u e, u0 + u1 s and u s^2, where each u has uniform coefficients in [-1/2, 1/2]. Under YASHE the last two
  /// are u f and u f^2.
  Noise digit_error_;
  Noise phase_;
  Noise square_phase_;
};

}  // namespace hetool::exact
