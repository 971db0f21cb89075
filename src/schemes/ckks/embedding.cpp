#include "schemes/ckks/embedding.h"

#include <gmpxx.h>

#include <bit>

namespace hetool::ckks {
namespace {

constexpr int kWorkingBits = 192;

Fixed as_factor(const mpz_class& value) {
  const mpz_class rounded = ((value >> (kWorkingBits - kFactorBits - 1)) + 1) >> 1;
  return Fixed{mpz_class(rounded >> 64).get_ui()} << 64 | rounded.get_ui();
}

/// zeta^e for each e below n. Each is a product of zeta's repeated squares, which halving angles gives.
std::vector<Complex> powers_of_zeta(std::size_t dimension) {
  std::vector<Complex> powers(dimension);
  const mpz_class one = mpz_class(1) << kWorkingBits;
  powers[0] = {as_factor(one), 0};
  mpz_class cosine = 0;
  for (std::size_t exponent = dimension / 2; exponent > 0; exponent /= 2) {
    powers[exponent] = {as_factor(cosine), as_factor(sqrt(one * one - cosine * cosine))};
    cosine = sqrt((one + cosine) * one / 2);
  }
  for (std::size_t exponent = 3; exponent < dimension; ++exponent)
    if (const std::size_t top = std::bit_floor(exponent); top != exponent)
      powers[exponent] = powers[top] * powers[exponent - top];
  return powers;
}

}  // namespace

Embedding::Embedding(std::size_t dimension) : twiddles_(dimension / 2), leaves_(dimension / 2) {
  const std::size_t slots = dimension / 2;
  const std::vector<Complex> powers = powers_of_zeta(dimension);
  // A node of length m is X^m - zeta^e, and zeta^n is -1.
  std::vector<std::size_t> exponents(2 * slots);
  exponents[1] = slots;
  for (std::size_t node = 1; node < slots; ++node) {
    twiddles_[node] = powers[exponents[node] / 2];
    exponents[2 * node] = exponents[node] / 2;
    exponents[2 * node + 1] = exponents[node] / 2 + dimension;
  }
  std::vector<std::uint32_t> leaf_of_root(slots);
  for (std::uint32_t leaf = 0; leaf < slots; ++leaf) leaf_of_root[exponents[slots + leaf] / 4] = leaf;
  for (std::size_t slot = 0, exponent = 1; slot < slots; ++slot, exponent = exponent * 5 % (2 * dimension))
    leaves_[slot] = leaf_of_root[exponent / 4];
}

Embedding::Line Embedding::to_slots(Line coefficients) const {
  for (std::size_t half = leaves_.size() / 2, node = 1; half > 0; half /= 2)
    for (std::size_t first = 0; first < leaves_.size(); first += 2 * half, ++node)
      for (std::size_t at = first; at < first + half; ++at) {
        const Complex turned = coefficients[at + half] * twiddles_[node];
        coefficients[at + half] = coefficients[at] - turned;
        coefficients[at] = coefficients[at] + turned;
      }
  Line slots(leaves_.size());
  for (std::size_t slot = 0; slot < slots.size(); ++slot) slots[slot] = coefficients[leaves_[slot]];
  return slots;
}

Embedding::Line Embedding::to_coefficients(const Line& slots) const {
  Line line(leaves_.size());
  for (std::size_t slot = 0; slot < line.size(); ++slot) line[leaves_[slot]] = slots[slot];
  for (std::size_t half = 1; half < line.size(); half *= 2)
    for (std::size_t first = 0, node = line.size() / (2 * half); first < line.size();
         first += 2 * half, ++node)
      for (std::size_t at = first; at < first + half; ++at) {
        const Complex difference = (line[at] - line[at + half]).half();
        line[at] = (line[at] + line[at + half]).half();
        line[at + half] = difference * twiddles_[node].conjugate();
      }
  return line;
}

}  // namespace hetool::ckks
