#pragma once

#include "base/secret_seed.h"
#include "rlwe/flooding.h"
#include "rlwe/key_switching.h"

/// The protocols of Mouchet, Troncoso-Pastoriza, Bossuat and Hubaux (2021) that a single key has no use for.
/// A party's term of a public key or a rotation key is such a key of its own, with masks that all parties
/// share.
namespace hetool::rlwe {

/// One party's terms of the key for products. With h0 and h1 the sums of all first terms, a row of that key
/// is the sum of all second terms, and h1.
class ProductKeyMaker {
 public:
  /// The blinder u has to be the same in both rounds.
  ProductKeyMaker(const Ring& ring, SmallPoly secret, SmallPoly blinder, Basis basis, double sigma);

  /// (-u a + s w + e0, s a + e1) for each row's weight w. Both draw from the row's stream of errors.
  [[nodiscard]] SwitchingKey first_terms(const std::vector<Basis>& rows,
                                         const RowRandomness& randomness) const;
  /// s h0 + (u - s) h1 + e2, as a ciphertext of one part.
  [[nodiscard]] Ciphertext second_term(const Ciphertext& first_sums, const SecretStream& error) const;

 private:
  const Ring* ring_;
  SmallPoly secret_;
  SmallPoly blinder_;
  Basis basis_;
  double sigma_;
  Secret<Operand> secret_operand_;
  Secret<Operand> difference_;
};

/// What one piece of a secret adds to a ciphertext's first part, on the way to its phase. The flood comes
/// from the seed, the second part and the width, so one question never gets two answers.
[[nodiscard]] Poly decryption_term(const Ring& ring, const Operand& piece, const SecretSeed& seed,
                                   const Poly& mask, const Flood& flood);

}  // namespace hetool::rlwe
