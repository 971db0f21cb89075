#pragma once

#include <cstdint>
#include <vector>

#include "rns/basis.h"

namespace hetool {
inline namespace params {

/// The most wires of a short table that share a ciphertext.
constexpr std::size_t kMostFoldedWires = 128;

/// What a key in eval.key is for, and so its name there.
struct KeyPurpose {
  /// Stored in files.
  enum class Kind : std::uint8_t { encryption, products, rotation, uploads, move };

  Kind kind = Kind::encryption;
  /// A rotation or a move takes X to X^exponent.
  std::uint64_t exponent = 0;

  [[nodiscard]] static KeyPurpose rotation(std::uint64_t exponent) { return {Kind::rotation, exponent}; }
  auto operator<=>(const KeyPurpose&) const = default;
};

/// What the keys consist of, in any scheme.
struct KeyLayout {
  rns::Basis chain;
  /// The primes of the public key and of the key for products. The first encrypts on a part of them.
  rns::Basis basis;
  rns::Basis encryption_basis;
  /// The primes of each row; none if there is no such key.
  std::vector<rns::Basis> product_rows;
  /// The exponent of each rotation key.
  std::vector<std::size_t> rotations;
  rns::Basis rotation_basis;
  std::vector<rns::Basis> rotation_rows;
  /// The polynomials of a public key or a row. The second half of them comes from a seed.
  std::size_t parts = 2;
  /// The exponent of each key that moves the slots of a fresh table. Those have all the primes of `basis`.
  std::vector<std::size_t> moves;
  std::vector<rns::Basis> move_rows;
};

}  // namespace params
}  // namespace hetool
