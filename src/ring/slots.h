#pragma once

#include "rns/poly.h"

namespace hetool::ring {

/// Packs residues modulo a plaintext modulus t into one ring element, so that sums and products act slot by
/// slot. Neither direction branches on a value.
class Slots {
 public:
  /// One residue in [0, t) for each slot.
  using Values = SecretVector<Word>;

  struct Decoded {
    Values values;
    /// Whether the plaintext is one that `encode` gives.
    bool valid = false;
  };

  Slots() = default;
  Slots(const Slots&) = delete;
  Slots& operator=(const Slots&) = delete;
  virtual ~Slots() = default;

  /// A plaintext has coefficients in [0, t).
  [[nodiscard]] virtual rns::SmallPoly encode(const Values& values) const = 0;
  [[nodiscard]] virtual Decoded decode(const rns::SmallPoly& plaintext) const = 0;
};

}  // namespace hetool::ring
