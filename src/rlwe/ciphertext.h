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

/// Its phase is the sum of parts[i] s^i. All parts have one basis.
struct Ciphertext {
  std::vector<Poly> parts;
  /// Set while the last part is this seed's expansion, so that a file need not hold that part.
  std::optional<Seed> seed;

  [[nodiscard]] const Basis& basis() const { return parts.front().basis(); }
};

}  // namespace hetool::rlwe
