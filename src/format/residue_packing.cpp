#include "format/residue_packing.h"

#include <cstring>

#include "base/error.h"

namespace hetool::format {

void pack_residues(std::span<const Word> residues, const rns::Modulus& prime, std::span<Word> packed) {
  ensure(packed.size() >= packed_words(residues.size(), prime), "there is room for the packed residues");
  const int width = prime.bits();
  Word pending = 0;
  int filled = 0;
  std::size_t at = 0;
  for (const Word residue : residues) {
    pending |= residue << filled;
    filled += width;
    if (filled < 64) continue;
    packed[at++] = pending;
    filled -= 64;
    pending = residue >> (width - filled);
  }
}

bool unpack_residues(std::span<const Word> packed, const rns::Modulus& prime, std::span<Word> residues) {
  ensure(packed.size() > packed_words(residues.size(), prime), "the packed residues have a word to spare");
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(packed.data());
  const std::size_t width = prime.bits();
  const Word mask = (Word{1} << width) - 1;
  const bool is_wide = prime.is_wide();
  const Word largest = prime.value - 1;
  Word borrows = 0;
  for (std::size_t i = 0, bit = 0; i < residues.size(); ++i, bit += width) {
    Word window = 0;
    std::memcpy(&window, bytes + bit / 8, sizeof window);
    window >>= bit % 8;
    if (is_wide) window |= Word{bytes[bit / 8 + sizeof window]} << 1 << (63 - bit % 8);
    residues[i] = window & mask;
    borrows |= largest - residues[i];
  }
  return borrows >> 63 == 0;
}

}  // namespace hetool::format
