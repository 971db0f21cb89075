#pragma once

#include <span>

#include "circuit/circuit.h"

/// The SIMON block ciphers (Beaulieu, Shors, Smith, Treatman-Clark, Weeks and Wingers 2013).
namespace hetool::simon {

struct Variant {
  std::size_t block_bits;
  std::size_t key_bits;
  std::size_t rounds;
  /// Which of the five constant sequences the key schedule uses.
  std::size_t sequence;
};

enum class Direction { encrypt, decrypt };

[[nodiscard]] std::span<const Variant> variants();

/// Such as simon64-128 or simon64-128-decrypt.
[[nodiscard]] std::string name(const Variant& variant, Direction direction);

/// Takes the columns `block` and `key`, and gives `block`. Decryption undoes encryption of as many rounds.
[[nodiscard]] Circuit circuit(const Variant& variant, Direction direction, std::size_t rounds);

}  // namespace hetool::simon
