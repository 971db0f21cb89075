#pragma once

#include <functional>

#include "circuit/circuit.h"

/// The built-in block ciphers.
namespace hetool::ciphers {

/// One direction of one. Its circuit takes the columns `block` and `key`, and gives `block`.
struct Cipher {
  std::string name;
  std::size_t rounds;
  std::function<Circuit(std::size_t rounds)> circuit;
};

/// Each is followed by its inverse, whose name ends in -decrypt.
[[nodiscard]] const std::vector<Cipher>& all();

/// Null for any other name.
[[nodiscard]] const Cipher* find(std::string_view name);

}  // namespace hetool::ciphers
