#pragma once

#include "base/secret_distribution.h"
#include "rlwe/ciphertext.h"

namespace hetool::rlwe {

/// Makes fresh ciphertexts whose phase is a small error. A scheme adds its message to the first part.
class ZeroEncryptor {
 public:
  ZeroEncryptor() = default;
  ZeroEncryptor(const ZeroEncryptor&) = delete;
  ZeroEncryptor& operator=(const ZeroEncryptor&) = delete;
  virtual ~ZeroEncryptor() = default;

  [[nodiscard]] virtual Ciphertext encrypt_zero() const = 0;
};

/// body + mask secret, on the primes of the mask. `body` may be null.
[[nodiscard]] Secret<Poly> phase_of(const Ring& ring, const Poly* body, const Poly& mask,
                                    const Operand& secret);

/// All that an encryption under a secret key draws.
struct Randomness {
  Seed mask{};
  SecretStream error;
};

/// The secret, ready for use modulo the primes of one basis. What it encrypts is seeded.
class SecretKey final : public ZeroEncryptor {
 public:
  SecretKey(const Ring& ring, const SmallPoly& secret, const Basis& basis, double sigma);

  [[nodiscard]] const Ring& ring() const { return *ring_; }
  [[nodiscard]] Ciphertext encrypt_zero() const override { return encrypt_zero_from({public_seed()}); }
  [[nodiscard]] Ciphertext encrypt_zero_from(const Randomness& randomness) const;
  /// The ciphertext's primes must be among the key's. With the ciphertext, the phase gives the secret away.
  [[nodiscard]] Secret<Poly> phase(const Ciphertext& ciphertext) const;
  [[nodiscard]] Secret<Poly> square() const;

 private:
  const Ring* ring_;
  double sigma_;
  Secret<Operand> secret_;
};

/// What a public key is multiplied by. It hides the message as a secret would, so it is no easier to guess.
[[nodiscard]] inline SecretDistribution blinder_for(const SecretDistribution& secret) {
  return secret.kind == SecretDistribution::Kind::gaussian ? secret : SecretDistribution{};
}

/// A public key is an encryption of zero. Modulo any subset of its primes it is one too.
class PublicKey final : public ZeroEncryptor {
 public:
  /// It encrypts modulo `wider` and rescales to `basis`. One more prime leaves no error but the rounding's.
  PublicKey(const Ring& ring, const Ciphertext& key, const Basis& wider, Basis basis,
            const SecretDistribution& secret, double sigma);

  [[nodiscard]] Ciphertext encrypt_zero() const override { return encrypt_zero_from({}); }
  [[nodiscard]] Ciphertext encrypt_zero_from(const SecretStream& stream) const;

 private:
  const Ring* ring_;
  SecretDistribution blinder_;
  double sigma_;
  Basis basis_;
  std::vector<Operand> parts_;
};

}  // namespace hetool::rlwe
