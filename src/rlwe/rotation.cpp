#include "rlwe/rotation.h"

namespace hetool::rlwe {

SwitchingKey make_rotation_key(const Ring& ring, const SmallPoly& secret, double sigma, std::size_t exponent,
                               const Basis& basis, const std::vector<Basis>& rows,
                               const RowRandomness& randomness) {
  Secret<Poly> residues(ring.arithmetic().residues(secret, basis));
  const Secret<Poly> image(ring::Automorphism(ring.shape(), exponent).apply(*residues));
  return make_switching_key(SecretKey(ring, secret, basis, sigma), *image,
                            RnsGadget::row_weights(rows, basis), randomness);
}

Ciphertext Rotator::apply(const Ciphertext& value) const {
  Ciphertext image{.parts = key_.apply(automorphism_.apply(value.parts[1]), key_.key_basis())};
  for (Poly& part : image.parts) part = ring_->arithmetic().rescale(std::move(part), value.basis());
  const Poly first = automorphism_.apply(value.parts[0]);
  ring_->arithmetic().add(image.parts[0], {&first});
  return image;
}

}  // namespace hetool::rlwe
