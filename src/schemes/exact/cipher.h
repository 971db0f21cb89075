#pragma once

#include "rlwe/key_switching.h"
#include "schemes/exact/context.h"

namespace hetool::exact {

using rlwe::EvaluationKey;
using rlwe::Operand;
using rlwe::ZeroEncryptor;

/// Adds a plaintext with coefficients in [0, t) to a polynomial modulo Q, as round(Q m / t).
void add_scaled_plaintext(rns::WeightedSum& part, const Basis& basis, Word plain_modulus,
                          const SmallPoly& plaintext);
/// That, less floor(Q / t) m.
[[nodiscard]] SmallPoly scaling_corrections(const mpz_class& modulus, Word plain_modulus,
                                            const SmallPoly& plaintext);

struct Keys {
  SmallPoly secret;
  EvaluationKey evaluation;
};

/// The keys and the encryption of FV and BGV, which other variants override. It keeps references to its
/// arguments.
class Cipher {
 public:
  Cipher(const Ring& ring, const Context& context) : ring_(&ring), context_(&context) {}
  Cipher(const Cipher&) = delete;
  Cipher& operator=(const Cipher&) = delete;
  virtual ~Cipher() = default;

  [[nodiscard]] const Ring& ring() const { return *ring_; }
  [[nodiscard]] const Context& context() const { return *context_; }

  [[nodiscard]] virtual Keys make_keys() const;
  /// These two may outlive the cipher.
  [[nodiscard]] virtual std::unique_ptr<ZeroEncryptor> secret_encryptor(const SmallPoly& secret) const;
  [[nodiscard]] virtual std::unique_ptr<ZeroEncryptor> public_encryptor(const Ciphertext& key) const;
  /// Added to an encryption of zero, a plaintext is encrypted.
  virtual void add_plaintext(Word plain_modulus, Ciphertext& ciphertext, const SmallPoly& plaintext) const;

  /// Makes the secret ready for `phase`.
  [[nodiscard]] virtual Secret<Operand> prepare(const SmallPoly& secret) const;
  /// With the ciphertext, it gives the secret away.
  [[nodiscard]] virtual Secret<Poly> phase(const Operand& secret, const Ciphertext& ciphertext) const;

 protected:
  /// The weight of each row of the key for products; none if there is no such key.
  [[nodiscard]] std::vector<mpz_class> row_weights() const;

 private:
  const Ring* ring_;
  const Context* context_;
};

/// Takes a ciphertext to a higher level, where it has the same phase relative to its modulus.
void raise(const rns::Arithmetic& arithmetic, const Context& context, Ciphertext& ciphertext,
           std::size_t level);

}  // namespace hetool::exact
