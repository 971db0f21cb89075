#include "ring/padded/montgomery_slots.h"

#include "ring/cyclotomic.h"

namespace hetool::ring {

MontgomerySlots::MontgomerySlots(std::unique_ptr<Slots> plain, std::size_t index, Word modulus)
    : plain_(std::move(plain)), factor_(index), dimension_(totient(index)), modulus_(modulus) {}

rns::SmallPoly MontgomerySlots::encode(const Values& values) const {
  const rns::SmallPoly plain = plain_->encode(values);
  const SecretVector<Word> product = factor_.multiply({plain.begin(), plain.end()}, modulus_);
  return {product.begin(), product.end()};
}

Slots::Decoded MontgomerySlots::decode(const rns::SmallPoly& plaintext) const {
  ensure(plaintext.size() >= dimension_, "a plaintext has the ring's length");
  const auto terms = std::span(plaintext).first(dimension_);
  const SecretVector<Word> plain = factor_.divide({terms.begin(), terms.end()}, modulus_);
  return plain_->decode({plain.begin(), plain.end()});
}

}  // namespace hetool::ring
