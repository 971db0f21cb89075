#pragma once

#include <cstdint>
#include <vector>

/// The elements that are their own squares modulo 2 and X^m - 1, for an odd m.
namespace hetool::ring {

/// The orbits of the exponents modulo m under doubling. An idempotent has one coefficient for each.
struct DoublingOrbits {
  explicit DoublingOrbits(std::size_t index);

  /// The least exponent of each orbit, rising.
  std::vector<std::uint32_t> leaders;
  /// For each exponent.
  std::vector<std::uint32_t> orbit_of;
};

/// The m coefficients of the idempotent that is 1 at a root zeta of Phi_m and at its conjugates, and 0 at all
/// other roots of X^m - 1. That of X^j is the trace of zeta^-j down to GF(2).
/// zeta is the root whose traces of zeta, zeta^2, zeta^3 and so on come last in dictionary order.
[[nodiscard]] std::vector<std::uint8_t> primitive_idempotent(const DoublingOrbits& orbits);

}  // namespace hetool::ring
