#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

/// Arithmetic on logarithms. Costs are in bits; lengths, volumes and probabilities are natural logarithms.
namespace hetool::security::modern {

/// A dimension or a block size. It is signed so that differences need no care.
using Count = std::int64_t;

/// The cost of an attack that cannot succeed.
constexpr double kNever = std::numeric_limits<double>::infinity();

constexpr double kPi = std::numbers::pi;
constexpr double kLn2 = std::numbers::ln2;
constexpr double kTwoPiE = 2 * kPi * std::numbers::e;

[[nodiscard]] constexpr double real(Count count) { return static_cast<double>(count); }
[[nodiscard]] inline Count round_up(double value) { return static_cast<Count>(std::ceil(value)); }

/// log2(2^a + 2^b).
[[nodiscard]] inline double add_bits(double a, double b) {
  const double larger = std::max(a, b);
  const double smaller = std::min(a, b);
  if (smaller <= larger - 53) return larger;
  return larger + std::log2(1 + std::exp2(smaller - larger));
}

/// log2 of 2^bits rounded up to a whole number, and at least 0.
[[nodiscard]] inline double whole_bits(double bits) {
  if (bits <= 0) return 0;
  return bits > 53 ? bits : std::log2(std::ceil(std::exp2(bits)));
}

/// ln Gamma(x + 1) for x >= 0, within 1e-9, by Stirling's series. std::lgamma is not thread-safe.
[[nodiscard]] inline double ln_factorial(double x) {
  double skipped = 1;
  while (x < 16) skipped *= ++x;
  const double series =
      (x + 0.5) * std::log(x) - x + std::log(2 * kPi) / 2 + (1 - 1 / (30 * x * x)) / (12 * x);
  return skipped == 1 ? series : series - std::log(skipped);
}

[[nodiscard]] inline double ln_binomial(Count n, Count k) {
  return ln_factorial(real(n)) - ln_factorial(real(k)) - ln_factorial(real(n - k));
}

[[nodiscard]] inline double ln_unit_ball_volume(Count dimension) {
  const double half = real(dimension) / 2;
  return half * std::log(kPi) - ln_factorial(half);
}

}  // namespace hetool::security::modern
