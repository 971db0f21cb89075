#pragma once

#include "rlwe/key_switching.h"

/// Automorphisms of a split ring that only shift its coefficients. They shift an operand too, so a
/// ciphertext's digits are transformed once for any number of them (Halevi and Shoup 2018).
namespace hetool::rlwe {

/// The key for ring::shifting_exponent. It serves any subset of its primes, and any digits made of its rows.
struct ShiftKey {
  ShiftKey(const Ring& ring, std::size_t places, SwitchingKey key);

  std::size_t shift;
  /// By row, then by part.
  std::vector<std::vector<Operand>> rows;
};

/// A ciphertext with its second part as transformed digits.
struct Hoisted {
  /// `value` has two parts, on the primes that the gadget was made for.
  Hoisted(const Ring& ring, Ciphertext value, const Gadget& gadget);

  Poly body;
  std::vector<Operand> digits;
  /// The rows of a key for each digit.
  std::vector<std::vector<std::size_t>> rows;
};

/// The sum of some images of one ciphertext. They share the transforms back, and the division by the gadget's
/// further primes; a caller with sums of its own can share those too.
struct Shifts {
  [[nodiscard]] Ciphertext evaluate(const Ring& ring) const;

  /// The sum has two shares. The products with the keys are modulo `key_basis`, and the images of the first
  /// part are modulo the ciphertext's primes.
  [[nodiscard]] const Basis& key_basis() const { return value->digits[0].basis(); }
  [[nodiscard]] std::vector<ring::SumOfProducts> key_terms() const;
  void add_bodies(const Ring& ring, Poly& total) const;

  const Hoisted* value = nullptr;
  std::vector<const ShiftKey*> keys;
};

}  // namespace hetool::rlwe
