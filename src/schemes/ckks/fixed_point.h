#pragma once

#include "base/word.h"

namespace hetool::ckks {

/// 128 bits in two's complement. Arithmetic on them wraps round, and has no branch.
using Fixed = DoubleWord;

/// A factor is in [-1, 1], with this many bits after the point.
constexpr int kFactorBits = 126;

/// All ones if it is negative.
constexpr Fixed sign_mask(Fixed x) { return static_cast<Fixed>(static_cast<SignedDoubleWord>(x) >> 127); }

/// Rounded to nearest.
constexpr Fixed times(Fixed value, Fixed factor) {
  const auto low = [](Fixed x) { return DoubleWord{static_cast<Word>(x)}; };
  const DoubleWord first = (value >> 64) * low(factor) + (low(value) * low(factor) >> 64);
  const DoubleWord second = low(value) * (factor >> 64) + low(first) + (Word{1} << (kFactorBits - 65));
  const DoubleWord high = (value >> 64) * (factor >> 64) + (first >> 64) + (second >> 64) -
                          (sign_mask(value) & factor) - (sign_mask(factor) & value);
  return high << (128 - kFactorBits) | low(second) >> (kFactorBits - 64);
}

constexpr Fixed halved(Fixed value) { return static_cast<Fixed>(static_cast<SignedDoubleWord>(value) >> 1); }

struct Complex {
  Fixed real = 0;
  Fixed imaginary = 0;

  constexpr Complex operator+(const Complex& other) const {
    return {real + other.real, imaginary + other.imaginary};
  }
  constexpr Complex operator-(const Complex& other) const {
    return {real - other.real, imaginary - other.imaginary};
  }
  constexpr Complex operator*(const Complex& factor) const {
    return {times(real, factor.real) - times(imaginary, factor.imaginary),
            times(real, factor.imaginary) + times(imaginary, factor.real)};
  }
  [[nodiscard]] constexpr Complex conjugate() const { return {real, 0 - imaginary}; }
  [[nodiscard]] constexpr Complex half() const { return {halved(real), halved(imaginary)}; }
};

}  // namespace hetool::ckks
