#include "ring/padded/idempotent_slots.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/parallel.h"
#include "kernels/multiplier.h"

namespace hetool::ring {
namespace {

/// By shifts: without the instruction, a population count may look its argument up in a table.
Word parity(Word bits) {
  for (int shift = 32; shift > 0; shift /= 2) bits ^= bits >> shift;
  return bits & 1;
}

}  // namespace

IdempotentSlots::IdempotentSlots(std::size_t index)
    : phi_(index), orbits_(index), row_words_(divide_rounding_up(orbits_.leaders.size(), 64)) {
  const std::vector<std::uint8_t> first = primitive_idempotent(orbits_);
  std::vector<Word> units;
  for (const Word leader : orbits_.leaders)
    if (std::gcd(leader, index) == 1) units.push_back(leader);
  slots_ = units.size();

  idempotents_.resize(slots_ * row_words_);
  parallel_for(slots_, [&](std::size_t slot) {
    const kernels::Multiplier unit(units[slot], index);
    for (std::size_t word = 0; word < row_words_; ++word) {
      Word bits = 0;
      for (std::size_t orbit = std::min(64 * (word + 1), orbits_.leaders.size()); orbit-- > 64 * word;)
        bits = 2 * bits + first[unit.times(orbits_.leaders[orbit])];
      idempotents_[slot * row_words_ + word] = bits;
    }
  });

  for (std::size_t slot = 0; slot < slots_; ++slot) {
    std::size_t shift = 0;
    while (first[(index - units[slot]) * shift % index] == 0) ++shift;
    slots_by_shift_[shift].push_back(slot);
  }
}

std::span<const Word> IdempotentSlots::row(std::size_t slot) const {
  return std::span(idempotents_).subspan(slot * row_words_, row_words_);
}

rns::SmallPoly IdempotentSlots::encode(const Values& values) const {
  ensure(values.size() == slots_, "there is a bit for each slot");
  SecretVector<Word> by_orbit(row_words_);
  for (std::size_t slot = 0; slot < slots_; ++slot) {
    const Word mask = 0 - values[slot];
    const std::span<const Word> idempotent = row(slot);
    for (std::size_t word = 0; word < idempotent.size(); ++word) by_orbit[word] ^= idempotent[word] & mask;
  }
  SecretVector<Word> terms;
  terms.reserve(phi_.index());
  for (const std::size_t orbit : orbits_.orbit_of) terms.push_back(by_orbit[orbit / 64] >> (orbit % 64) & 1);
  terms = phi_.remainder(std::move(terms), 2);
  return {terms.begin(), terms.end()};
}

SecretVector<Word> IdempotentSlots::orbit_sums(const rns::SmallPoly& x, std::size_t shift) const {
  const std::size_t index = phi_.index();
  SecretVector<Word> sums(row_words_);
  for (std::size_t i = 0; i < phi_.degree(); ++i) {
    const std::size_t orbit = orbits_.orbit_of[kernels::fold(index - kernels::fold(i + shift, index), index)];
    sums[orbit / 64] ^= static_cast<Word>(x[i] & 1) << (orbit % 64);
  }
  return sums;
}

Slots::Decoded IdempotentSlots::decode(const rns::SmallPoly& plaintext) const {
  ensure(plaintext.size() >= phi_.degree(), "a plaintext has the ring's length");
  Values values(slots_);
  for (const auto& [shift, slots] : slots_by_shift_) {
    const SecretVector<Word> sums = orbit_sums(plaintext, shift);
    for (const std::size_t slot : slots) {
      const std::span<const Word> traces = row(slot);
      Word bits = 0;
      for (std::size_t word = 0; word < traces.size(); ++word) bits ^= traces[word] & sums[word];
      values[slot] = parity(bits);
    }
  }
  const rns::SmallPoly encoded = encode(values);
  std::int64_t strays = 0;
  for (std::size_t i = 0; i < encoded.size(); ++i) strays |= encoded[i] ^ plaintext[i];
  return {std::move(values), strays == 0};
}

}  // namespace hetool::ring
