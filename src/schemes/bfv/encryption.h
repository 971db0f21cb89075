#pragma once

#include "rlwe/key_switching.h"
#include "schemes/bfv/setting.h"

namespace hetool::bfv {

using rlwe::EvaluationKey;

/// Adds a plaintext with coefficients in [0, t). Added to an encryption of zero, that encrypts it.
void add_plaintext(const Ring& ring, Word plain_modulus, Ciphertext& ciphertext, const SmallPoly& plaintext);

struct Decryption {
  SmallPoly plaintext;
  /// How many more times the measured noise could double. A wrong plaintext almost always shows nearly 0.
  double budget_bits = 0;
};

[[nodiscard]] Decryption decrypt(Word plain_modulus, const rlwe::SecretKey& key,
                                 const Ciphertext& ciphertext);

}  // namespace hetool::bfv
