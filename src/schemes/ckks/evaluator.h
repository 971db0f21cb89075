#pragma once

#include <functional>

#include "ring/bit_reversal.h"
#include "rlwe/rotation.h"
#include "schemes/ckks/context.h"

namespace hetool::ckks {

/// So many sums over slots share one ciphertext while they are taken.
constexpr std::size_t kMostPackedSums = 16;

[[nodiscard]] constexpr std::size_t cell_position(std::size_t cell, std::size_t dimension) {
  return ring::bit_reversed(cell, dimension);
}

/// The parts of a ciphertext, ready for products. Here a plaintext is a ciphertext of one part.
struct Factor {
  std::vector<rlwe::Operand> parts;
};

/// Integer multiples of ciphertexts and of products, which the caller has brought to one scale.
struct Sum {
  struct Term {
    const Ciphertext* value;
    mpz_class weight = 1;
  };

  /// Every term and factor has at least this level.
  std::size_t level = 0;
  std::vector<Term> terms;
  std::vector<std::pair<const Factor*, const Factor*>> products;
  /// For all the products.
  mpz_class product_weight = 1;
};

/// Computes on ciphertexts, and knows nothing of scales.
class Evaluator {
 public:
  Evaluator(const ring::Ring& ring, const Context& context) : ring_(&ring), context_(&context) {}

  [[nodiscard]] Factor prepare(const Ciphertext& value, std::size_t level, const mpz_class& weight = 1) const;
  [[nodiscard]] rlwe::KeySwitcher prepare_key(const rlwe::SwitchingKey& key, const KeySwitch& method) const;

  /// The sum, divided by the primes between its level and `result_level`. A part in s^2 stays, unless there
  /// is a key for the sum's level. One division then serves for the key's special primes and for the
  /// rescaling.
  [[nodiscard]] Ciphertext evaluate(const Sum& sum, const rlwe::KeySwitcher* key,
                                    std::size_t result_level) const;
  /// To every slot.
  void add_constant(Ciphertext& value, const mpz_class& constant) const;
  /// Both have one level, and as many parts.
  void add(Ciphertext& total, const Ciphertext& term) const;

  /// Leaves the mean of the real parts of each ciphertext's slots in all its slots. They have two parts and
  /// one level, for which `rotator` gives each of the context's rotations.
  ///
  /// That mean is the constant coefficient. So up to kMostPackedSums are packed into one ciphertext on the
  /// way (Chen, Dai, Kim and Song 2021) and taken apart again, which costs no level and about two rotations
  /// each.
  [[nodiscard]] std::vector<Ciphertext> average_slots(
      std::vector<Ciphertext> values, const std::function<rlwe::Rotator(std::size_t)>& rotator) const;

  /// The same means, each times its weight, as coefficients of one ciphertext at this level; `cell_position`
  /// says which. All others are 0. It costs about one rotation each.
  [[nodiscard]] Ciphertext pack_means(const std::vector<Sum::Term>& values, std::size_t level,
                                      const std::function<rlwe::Rotator(std::size_t)>& rotator) const;

 private:
  /// One stage of both. It adds the images under its rotation, and moves the second beside the first.
  [[nodiscard]] Ciphertext joined(const rlwe::Rotator& rotate, std::size_t stage, const Ciphertext& first,
                                  const Ciphertext* second) const;
  [[nodiscard]] Poly sum_part(const Sum& sum, std::size_t part, const Poly* products,
                              const mpz_class& factor) const;
  [[nodiscard]] Ciphertext combined(const Ciphertext& left, int weight, const Ciphertext& right) const;
  /// Times X^exponent, for an exponent below 2 n.
  [[nodiscard]] Ciphertext shifted(const Ciphertext& value, std::size_t exponent) const;

  const ring::Ring* ring_;
  const Context* context_;
};

}  // namespace hetool::ckks
