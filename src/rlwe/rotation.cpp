#include "rlwe/rotation.h"

namespace hetool::rlwe {

SwitchingKey make_rotation_key(const Ring& ring, const SmallPoly& secret, double sigma, std::size_t exponent,
                               const Basis& basis, const std::vector<Basis>& rows) {
  Secret<Poly> residues(ring.arithmetic().zero(basis));
  ring.arithmetic().add_small(*residues, secret);
  const Secret<Poly> image(ring::Automorphism(ring.shape(), exponent).apply(*residues));
  return make_switching_key(SecretKey(ring, secret, basis, sigma), *image,
                            RnsGadget::row_weights(rows, basis));
}

Ciphertext Rotator::apply(const Ciphertext& value) const {
  const KeySwitcher::Terms terms = key_.terms(automorphism_.apply(value.parts[1]));
  Ciphertext image{.parts = ring_->evaluate(terms.sums, key_.key_basis())};
  for (Poly& part : image.parts) part = ring_->arithmetic().rescale(std::move(part), value.basis());
  const Poly first = automorphism_.apply(value.parts[0]);
  ring_->arithmetic().add(image.parts[0], {&first});
  return image;
}

}  // namespace hetool::rlwe
