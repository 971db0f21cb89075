#include "ring/fermat/bit_slots.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/parallel.h"
#include "kernels/multiplier.h"

namespace hetool::ring {
namespace {

/// GF(2^16) or GF(2^32).
class BinaryField {
 public:
  explicit BinaryField(std::size_t degree) : degree_(degree), modulus_(degree == 16 ? 0x1002b : 0x10000008d) {
    ensure(degree == 16 || degree == 32, "slots have degree 16 or 32");
    for (std::size_t bit = 0; bit < degree; ++bit) {
      Word trace = 0;
      Word conjugate = Word{1} << bit;
      for (std::size_t i = 0; i < degree; ++i, conjugate = multiply(conjugate, conjugate)) trace ^= conjugate;
      trace_mask_ |= trace << bit;
    }
  }

  [[nodiscard]] Word multiply(Word a, Word b) const {
    Word product = 0;
    for (; b != 0; b >>= 1) {
      product ^= a * (b & 1);
      a <<= 1;
      a ^= modulus_ * (a >> degree_);
    }
    return product;
  }

  [[nodiscard]] Word power(Word base, Word exponent) const {
    Word result = 1;
    for (; exponent != 0; exponent >>= 1, base = multiply(base, base))
      if ((exponent & 1) != 0) result = multiply(result, base);
    return result;
  }

  [[nodiscard]] Word trace(Word a) const { return std::popcount(a & trace_mask_) & 1; }

  [[nodiscard]] Word root_of_unity(const FermatLayout& layout) const {
    const Word order = layout.shape.index;
    for (Word base = 2;; ++base) {
      const Word root = power(base, ((Word{1} << degree_) - 1) / order);
      if (std::ranges::none_of(layout.primes, [&](Word prime) { return power(root, order / prime) == 1; }))
        return root;
    }
  }

 private:
  std::size_t degree_;
  Word modulus_;
  Word trace_mask_ = 0;
};

}  // namespace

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
  const Word zeta = field.root_of_unity(layout);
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
