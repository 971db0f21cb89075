#pragma once

#include "schemes/exact/cipher.h"

namespace hetool::exact {

struct Decryption {
  SmallPoly plaintext;
  /// How many more times the measured noise could double. A wrong plaintext almost always shows nearly 0.
  double budget_bits = 0;
};

/// It keeps a reference to the cipher. Threads may share it.
class Decryptor {
 public:
  Decryptor(const Cipher& cipher, const SmallPoly& secret)
      : cipher_(&cipher), secret_(cipher.prepare(secret)) {}

  [[nodiscard]] Decryption decrypt(Word plain_modulus, const Ciphertext& ciphertext) const;
  /// The same without measuring the noise.
  [[nodiscard]] SmallPoly plaintext(Word plain_modulus, const Ciphertext& ciphertext) const;

 private:
  [[nodiscard]] SmallPoly round(Word plain_modulus, const Poly& phase) const;

  const Cipher* cipher_;
  Secret<Operand> secret_;
};

}  // namespace hetool::exact
