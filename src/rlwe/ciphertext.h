#pragma once

#include <optional>
#include <vector>

#include "base/random.h"
#include "ring/ring.h"

namespace hetool::rlwe {

using ring::Basis;
using ring::Operand;
using ring::Poly;
using ring::Ring;
using ring::SmallPoly;

/// Its phase is the sum of parts[i] s^i. All parts have one basis. YASHE has a phase of its own, and HPR a
/// part for each digit.
struct Ciphertext {
  std::vector<Poly> parts;
  /// Set while the second half of the parts is this seed's expansion, so that a file need not hold it.
  std::optional<Seed> seed;

  [[nodiscard]] const Basis& basis() const { return parts.front().basis(); }
};

/// That expansion: each prime's stream fills one part after another.
[[nodiscard]] std::vector<Poly> expand_parts(const Seed& seed, const Basis& basis, std::size_t length,
                                             std::size_t count);

}  // namespace hetool::rlwe
