#pragma once

#include "schemes/exact/context.h"

namespace hetool::exact::hpr {

using exact::Basis;
using exact::Poly;

/// The digits of a polynomial, lowest first. A ciphertext lists those of its first part, then its second.
using Digits = std::vector<Poly>;
using DigitSpan = std::span<const Poly>;

[[nodiscard]] DigitSpan digits_of(const exact::Ciphertext& ciphertext, std::size_t part);
void append(exact::Ciphertext& ciphertext, Digits part);

/// Arithmetic to the base p. A digit is kept modulo the primes of p, and stands for its centred remainder.
/// A wide digit also has auxiliary primes, so that it can outgrow p until it is carried. Numbers count modulo
/// p^d, so a top digit never needs those.
class Radix {
 public:
  Radix(const rns::Arithmetic& arithmetic, const exact::Context& context)
      : arithmetic_(&arithmetic), context_(&context), basis_(context.chain()) {}

  [[nodiscard]] const Basis& basis() const { return basis_; }
  /// The primes of a wide digit whose carry has up to this many bits.
  [[nodiscard]] Basis wide(double carry_bits) const;
  /// The basis of a product of two numbers, with the terms of its key.
  [[nodiscard]] Basis widest() const;

  [[nodiscard]] Poly widen(const Poly& digit, const Basis& wide) const;
  [[nodiscard]] Digits widen(DigitSpan digits, const Basis& wide) const;
  /// Propagates the carries, and keeps the top `count` digits, which rounds to the nearest. Whatever it holds
  /// meanwhile is wiped.
  [[nodiscard]] Digits carry(const Digits& wide, std::size_t count) const;

  struct Term {
    DigitSpan digits;
    std::int64_t weight;
  };
  /// The top digits of a sum of numbers that are aligned at their top.
  [[nodiscard]] Digits sum(const std::vector<Term>& terms, std::size_t count) const;
  /// Adds round(Q m / t) to the first part.
  void add_plaintext(Word plain_modulus, exact::Ciphertext& ciphertext,
                     const exact::SmallPoly& plaintext) const;

  /// The k residues of each digit, each as a small polynomial on `wide`. With the weights p^i p / p_j they
  /// add up to the number.
  [[nodiscard]] Digits split(DigitSpan digits, const Basis& wide) const;

 private:
  const rns::Arithmetic* arithmetic_;
  const exact::Context* context_;
  Basis basis_;
};

}  // namespace hetool::exact::hpr
