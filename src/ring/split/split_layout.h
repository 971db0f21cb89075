#pragma once

#include <array>

#include "ring/ring.h"

namespace hetool::ring {

/// The index of a split ring is this prime times a cofactor that divides 255. So 2 has the order 32.
constexpr Word kLongPrime = 65537;
constexpr std::array<Word, 6> kSplitCofactors{3, 5, 15, 17, 51, 85};
constexpr std::size_t kOrderOfTwo = 32;
/// 3 to this power is 2, modulo the long prime.
constexpr Word kLogOfTwo = 55296;

/// The part of Z[X] / Phi_m that X -> X^2 fixes (Arita and Handa 2017). Its basis is the Gaussian periods:
/// the sum of X^(u 2^r) over r < 32, for each u of the group of units modulo the powers of 2.
///
/// That group has a long and a short cyclic axis. The position j a + i, where a is the length of the short
/// one, has u = g^i modulo the cofactor and u = 3^(j + e i) modulo the long prime. Stored files depend on
/// this.
struct SplitLayout {
  explicit SplitLayout(std::size_t index);

  /// The u of a position, and the position of any unit.
  [[nodiscard]] Word exponent(std::size_t position) const;
  [[nodiscard]] std::size_t position(Word exponent) const;

  /// The two residues of that u; the second as a power of 3.
  [[nodiscard]] Word short_residue(std::size_t position) const {
    return short_powers[position & (short_axis - 1)];
  }
  [[nodiscard]] Word long_logarithm(std::size_t position) const {
    return (position / short_axis + skew * (position & (short_axis - 1))) % (kLongPrime - 1);
  }
  /// 3 to each power below 65536, modulo the long prime.
  [[nodiscard]] static const std::vector<std::uint32_t>& long_powers();

  /// The group's operation and its inverse, on positions.
  [[nodiscard]] std::size_t sum(std::size_t x, std::size_t y) const {
    const std::size_t low = short_axis - 1;
    return (((x & ~low) + (y & ~low)) & (shape.dimension - 1)) | ((x + y) & low);
  }
  [[nodiscard]] std::size_t negated(std::size_t x) const {
    const std::size_t low = short_axis - 1;
    return ((0 - (x & ~low)) & (shape.dimension - 1)) | ((0 - x) & low);
  }

  RingShape shape;
  Word cofactor;
  /// Those of the cofactor, rising.
  std::vector<Word> short_primes;
  std::size_t short_axis;
  std::size_t long_axis;
  /// g^i for each i, and e.
  std::vector<Word> short_powers;
  Word skew = 0;
};

}  // namespace hetool::ring
