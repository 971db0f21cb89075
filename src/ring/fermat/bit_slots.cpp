#include "ring/fermat/bit_slots.h"

#include <numeric>

#include "base/parallel.h"
#include "kernels/multiplier.h"
#include "ring/binary_field.h"

namespace hetool::ring {

BitSlots::BitSlots(const FermatLayout& layout) : slots_(layout.slots) {
  const Word m = layout.shape.index;
  std::vector<Word> leaders;
  std::vector<std::size_t> coset_of(m, slots_);
  for (Word unit = 1; unit < m; ++unit) {
    if (coset_of[unit] != slots_ || std::gcd(unit, m) != 1) continue;
    for (Word u = unit; coset_of[u] == slots_; u = 2 * u % m) coset_of[u] = leaders.size();
    leaders.push_back(unit);
  }
  for (const Word exponent : layout.exponents()) cosets_.push_back(coset_of[exponent]);

  const BinaryField field(layout.shape.dimension / slots_);
  const Word zeta = field.root_of_unity(m);
  std::vector<Word> zetas{1};
  while (zetas.size() < m) zetas.push_back(field.multiply(zetas.back(), zeta));

  // Both matrices depend only on the coset of the product of row and column. Summing over a coset gives a
  // trace: of zeta^u to evaluate, and of its dual, the product of (zeta_p^-u - 1) / p, to interpolate.
  std::vector<Word> duals(slots_, 1);
  for (const Word prime : layout.primes) {
    const Word idempotent = layout.idempotent(prime);
    for (std::size_t coset = 0; coset < slots_; ++coset)
      duals[coset] = field.multiply(duals[coset], zetas[(m - leaders[coset]) * idempotent % m] ^ 1);
  }
  std::vector<std::uint8_t> traces(m);
  for (Word u = 1; u < m; ++u)
    if (coset_of[u] != slots_)
      traces[u] = static_cast<std::uint8_t>(field.trace(zetas[u]) + 2 * field.trace(duals[coset_of[u]]));

  encoding_.resize(slots_ * words());
  decoding_.resize(slots_ * words());
  // A remainder by multiplication: there are millions of entries, and a division is slow.
  parallel_for(slots_, [&](std::size_t row) {
    const kernels::Multiplier leader(leaders[row], m);
    for (std::size_t word = 0; word < words(); ++word) {
      Word decoding = 0;
      Word encoding = 0;
      for (std::size_t bit = 0; bit < 64; ++bit) {
        const Word both = traces[leader.times(leaders[64 * word + bit])];
        decoding |= (both & 1) << bit;
        encoding |= (both >> 1) << bit;
      }
      decoding_[row * words() + word] = decoding;
      encoding_[row * words() + word] = encoding;
    }
  });
}

Slots::Values BitSlots::apply(const std::vector<Word>& matrix, const Values& bits) const {
  ensure(bits.size() == slots_, "there is a bit for each slot");
  SecretVector<Word> packed(words());
  for (std::size_t row = 0; row < slots_; ++row) {
    const Word mask = 0 - bits[row];
    for (std::size_t word = 0; word < packed.size(); ++word)
      packed[word] ^= matrix[row * packed.size() + word] & mask;
  }
  Values result(slots_);
  for (std::size_t slot = 0; slot < slots_; ++slot) result[slot] = packed[slot / 64] >> (slot % 64) & 1;
  return result;
}

SmallPoly BitSlots::encode(const Values& values) const {
  const Values by_coset = apply(encoding_, values);
  SmallPoly plaintext;
  plaintext.reserve(cosets_.size());
  for (const std::size_t coset : cosets_) plaintext.push_back(static_cast<std::int64_t>(by_coset[coset]));
  return plaintext;
}

Slots::Decoded BitSlots::decode(const SmallPoly& plaintext) const {
  ensure(plaintext.size() == cosets_.size(), "a plaintext has the ring's length");
  Values by_coset(slots_);
  for (std::size_t i = 0; i < cosets_.size(); ++i)
    by_coset[cosets_[i]] |= static_cast<Word>(plaintext[i] & 1);
  Word strays = 0;
  for (std::size_t i = 0; i < cosets_.size(); ++i)
    strays |= by_coset[cosets_[i]] ^ static_cast<Word>(plaintext[i]);
  return {apply(decoding_, by_coset), strays == 0};
}

}  // namespace hetool::ring
