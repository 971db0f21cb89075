#pragma once

#include "ring/automorphism.h"
#include "rlwe/key_switching.h"

namespace hetool::rlwe {

/// For the automorphism X -> X^exponent, with a row for each of `rows`.
[[nodiscard]] SwitchingKey make_rotation_key(const Ring& ring, const SmallPoly& secret, double sigma,
                                             std::size_t exponent, const Basis& basis,
                                             const std::vector<Basis>& rows,
                                             const RowRandomness& randomness = {});

/// Applies one automorphism to what ciphertexts hold, which moves their slots about.
class Rotator {
 public:
  Rotator(const Ring& ring, std::size_t exponent, const SwitchingKey& key, std::unique_ptr<Gadget> gadget)
      : ring_(&ring), automorphism_(ring.shape(), exponent), key_(ring, key, std::move(gadget)) {}

  /// The ciphertext has two parts, on the primes that the gadget was made for.
  [[nodiscard]] Ciphertext apply(const Ciphertext& value) const;

 private:
  const Ring* ring_;
  ring::Automorphism automorphism_;
  KeySwitcher key_;
};

}  // namespace hetool::rlwe
