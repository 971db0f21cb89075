#include "rlwe/encryption.h"

#include "ring/samplers.h"

namespace hetool::rlwe {

Secret<Poly> phase_of(const Ring& ring, const Poly* body, const Poly& mask, const Operand& secret) {
  rns::Expansion factor(&mask);
  ring::FurtherTerms terms{{&factor, 1}, {{&secret}}, secret.basis()};
  if (body != nullptr) terms.addends = {body};
  return Secret<Poly>(
      std::move(ring.evaluate(std::vector<ring::SumOfProducts>(1), mask.basis(), terms).front()));
}

SecretKey::SecretKey(const Ring& ring, const SmallPoly& secret, const Basis& basis, double sigma)
    : ring_(&ring), sigma_(sigma), secret_(ring.to_operand(secret, basis)) {}

Ciphertext SecretKey::encrypt_zero_from(const Randomness& randomness) const {
  const Basis& basis = secret_->basis();
  Poly mask = ring::expand_uniform(randomness.mask, basis, ring_->shape().length());
  const Operand negated = ring_->to_operand(ring_->arithmetic().scaled(mask, -1, basis));

  Ciphertext ciphertext{.seed = randomness.mask};
  ciphertext.parts.push_back(ring_->multiply(negated, *secret_, basis));
  ring_->arithmetic().add_small(ciphertext.parts[0], ring::sample_error(*ring_, sigma_, randomness.error));
  ciphertext.parts.push_back(std::move(mask));
  return ciphertext;
}

Secret<Poly> SecretKey::phase(const Ciphertext& ciphertext) const {
  const Basis& basis = ciphertext.basis();
  ensure(ciphertext.parts.size() == 2 && basis.without(secret_->basis()).empty(),
         "the key suits the ciphertext");
  return phase_of(*ring_, &ciphertext.parts.front(), ciphertext.parts[1], *secret_);
}

Secret<Poly> SecretKey::square() const {
  return Secret<Poly>(ring_->multiply(*secret_, *secret_, secret_->basis()));
}

PublicKey::PublicKey(const Ring& ring, const Ciphertext& key, const Basis& wider, Basis basis,
                     const SecretDistribution& secret, double sigma)
    : ring_(&ring), blinder_(blinder_for(secret)), sigma_(sigma), basis_(std::move(basis)) {
  for (const Poly& part : key.parts) parts_.push_back(ring.copy_to_operand(part, wider));
}

Ciphertext PublicKey::encrypt_zero_from(const SecretStream& stream) const {
  const Basis& wider = parts_.front().basis();
  const Secret<Operand> blinder(
      ring_->to_operand(ring::sample_secret(blinder_, ring_->shape().dimension, sigma_, stream), wider));
  Ciphertext ciphertext{
      .parts = ring_->evaluate({{{&parts_.front(), &*blinder}}, {{&parts_.back(), &*blinder}}}, wider)};
  for (Poly& part : ciphertext.parts) {
    ring_->arithmetic().add_small(part, ring::sample_error(*ring_, sigma_, stream));
    part = ring_->arithmetic().rescale(std::move(part), basis_);
  }
  return ciphertext;
}

}  // namespace hetool::rlwe
