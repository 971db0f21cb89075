#pragma once

#include <bit>

#include "base/word.h"

namespace hetool::kernels {

/// Below 2^50, a few sums of residues fit both IFMA's 52 bits and a double's 53.
constexpr int kMaxPrimeBits = 50;
/// Sets from papers have wider ones, which take a slower back end.
constexpr int kMaxWidePrimeBits = 62;
/// The least size of a prime that a conversion starts from, so of any prime of a ciphertext.
constexpr int kMinPrimeBits = 20;

/// An odd word-size prime, with the constants that the kernels need.
/// Its member functions take residues and branch on them, so they serve to compute constants and never touch
/// a secret.
struct Modulus {
  explicit Modulus(Word prime);

  [[nodiscard]] Word add(Word a, Word b) const { return a + b - (a + b >= value ? value : 0); }
  [[nodiscard]] Word negate(Word a) const { return a == 0 ? 0 : value - a; }
  [[nodiscard]] Word subtract(Word a, Word b) const { return add(a, negate(b)); }
  [[nodiscard]] Word multiply(Word a, Word b) const {
    if (is_wide()) return static_cast<Word>(DoubleWord{a} * b % value);
    // A quotient in floating point is off by less than one, and far quicker than a division.
    const auto quotient = static_cast<std::int64_t>(real(a) * real(b) * reciprocal);
    const Word remainder = a * b - quotient * value;
    return remainder >> 63 != 0 ? remainder + value : add(remainder, 0);
  }
  /// These two take any base.
  [[nodiscard]] Word power(Word base, Word exponent) const;
  [[nodiscard]] Word inverse(Word a) const { return power(a, value - 2); }
  [[nodiscard]] bool is_wide() const { return value >> kMaxPrimeBits != 0; }
  [[nodiscard]] int bits() const { return static_cast<int>(std::bit_width(value)); }

  bool operator==(const Modulus& other) const { return value == other.value; }

  Word value;
  /// -1 / value modulo 2^64.
  Word montgomery;
  /// floor(2^64 / value).
  Word barrett;
  double reciprocal;

 private:
  static double real(Word residue) { return static_cast<double>(static_cast<std::int64_t>(residue)); }
};

}  // namespace hetool::kernels
