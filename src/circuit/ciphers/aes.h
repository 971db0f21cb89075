#pragma once

#include "circuit/circuit.h"

/// AES-128 (FIPS 197), with an S-box of depth 3.
namespace hetool::aes {

constexpr std::size_t kRounds = 10;

/// These take the columns `block` and `key`, whose first byte is the highest, and give `block`. The last
/// round lacks MixColumns however many there are, and decryption undoes encryption of as many.
[[nodiscard]] Circuit encryption(std::size_t rounds);
[[nodiscard]] Circuit decryption(std::size_t rounds);

}  // namespace hetool::aes
