#pragma once

#include <cstddef>

#include "base/secret_distribution.h"
#include "base/word.h"

/// The worst-case noise bounds of Lepoint and Naehrig (2014, sections 3.4 and 3.5). Real noise is far
/// smaller.
namespace hetool::security::bkz2 {

/// Larger words would overflow a double in the bounds' constants.
constexpr std::size_t kMaxWordBits = 512;

/// A binary tree of multiplications. The ring's expansion factor is taken to be its dimension, which holds
/// if that is a power of two.
struct Computation {
  enum class Scheme { fv, yashe };

  Scheme scheme = Scheme::fv;
  std::size_t dimension = 0;
  std::size_t depth = 0;
  Word plain_modulus = 2;
  /// log2 of the base in which relinearisation decomposes a ciphertext.
  std::size_t word_bits = 32;
  /// Errors are cut off at six times this.
  double sigma = 3.2;
  SecretDistribution secret;
};

/// The least log2 q at which the result is sure to decrypt.
[[nodiscard]] double min_log2_modulus(const Computation& computation);

}  // namespace hetool::security::bkz2
