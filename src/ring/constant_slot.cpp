#include "ring/constant_slot.h"

#include "kernels/multiplier.h"
#include "rns/primes.h"

namespace hetool::ring {

ConstantSlot::ConstantSlot(const RingShape& shape, Word modulus)
    : dimension_(shape.dimension), modulus_(modulus) {
  ensure(modulus >= 2, "a plaintext modulus is at least 2");
  if (!shape.has_normal_basis()) return;
  terms_of_one_ = dimension_;
  is_negated_ = rns::prime_factors(shape.index).size() % 2 == 1;
}

Word ConstantSlot::with_sign(Word value) const {
  return is_negated_ ? kernels::fold(modulus_ - value, modulus_) : value;
}

SmallPoly ConstantSlot::encode(const Values& values) const {
  ensure(values.size() == 1, "there is a value for each slot");
  SmallPoly plaintext(terms_of_one_, static_cast<std::int64_t>(with_sign(values[0])));
  plaintext.resize(dimension_);
  return plaintext;
}

Slots::Decoded ConstantSlot::decode(const SmallPoly& plaintext) const {
  ensure(plaintext.size() >= dimension_, "a plaintext has the ring's length");
  std::int64_t strays = 0;
  for (std::size_t i = 1; i < dimension_; ++i)
    strays |= plaintext[i] ^ (i < terms_of_one_ ? plaintext[0] : 0);
  return {Values(1, with_sign(static_cast<Word>(plaintext[0]))), strays == 0};
}

}  // namespace hetool::ring
