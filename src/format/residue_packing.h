#pragma once

#include <span>

#include "base/word.h"
#include "rns/basis.h"

/// Residues are stored in the bit width of their prime, lowest bit first, with no gaps. Their count is a
/// multiple of 64, so they fill whole words.
namespace hetool::format {

[[nodiscard]] inline std::size_t packed_words(std::size_t count, const rns::Modulus& prime) {
  return count / 64 * prime.bits();
}

void pack_residues(std::span<const Word> residues, const rns::Modulus& prime, std::span<Word> packed);

/// `packed` has one word to spare at its end. False if some residue is not below the prime.
[[nodiscard]] bool unpack_residues(std::span<const Word> packed, const rns::Modulus& prime,
                                   std::span<Word> residues);

}  // namespace hetool::format
