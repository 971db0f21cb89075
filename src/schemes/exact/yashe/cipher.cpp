#include "base/constant_time.h"
#include "base/parallel.h"
#include "ring/samplers.h"
#include "rlwe/secret_spectrum.h"
#include "schemes/exact/yashe/yashe.h"

namespace hetool::exact::yashe {
namespace {

using exact::Basis;
using exact::Ciphertext;
using exact::Operand;
using exact::Poly;
using exact::Ring;
using exact::SmallPoly;

/// e + h s, for two errors.
class Encryptor final : public rlwe::ZeroEncryptor {
 public:
  Encryptor(const Ring& ring, const Poly& key, const Basis& wider, Basis basis, double sigma)
      : ring_(&ring), key_(ring.copy_to_operand(key, wider)), basis_(std::move(basis)), sigma_(sigma) {}

  [[nodiscard]] Ciphertext encrypt_zero() const override {
    const Secret<Operand> blinder(ring_->to_operand(ring::sample_error(*ring_, sigma_), key_.basis()));
    Poly part = ring_->multiply(key_, *blinder, key_.basis());
    ring_->arithmetic().add_small(part, ring::sample_error(*ring_, sigma_));
    Ciphertext ciphertext;
    ciphertext.parts.push_back(ring_->arithmetic().rescale(std::move(part), basis_));
    return ciphertext;
  }

 private:
  const Ring* ring_;
  Operand key_;
  Basis basis_;
  double sigma_;
};

class Cipher final : public exact::Cipher {
 public:
  using exact::Cipher::Cipher;

  [[nodiscard]] exact::Keys make_keys() const override {
    const Basis basis = context().basis(context().key_primes());
    for (;;) {
      SmallPoly secret = rlwe::draw_secret(ring(), context().secret(), context().sigma());
      std::optional<Poly> public_key = draw_public_key(secret, basis);
      if (!public_key) continue;

      const Secret<Poly> key = full_secret(secret, basis);
      const Encryptor encryptor(ring(), *public_key, basis, basis, context().sigma());
      exact::Keys keys{.secret = std::move(secret)};
      keys.evaluation.public_key.parts.push_back(std::move(*public_key));
      // A row decrypts to its weight times f^2, as the product that it switches would under f^2.
      for (const mpz_class& weight : row_weights())
        ring().arithmetic().add_scaled(
            keys.evaluation.relinearisation.emplace_back(encryptor.encrypt_zero()).parts[0], *key, weight);
      return keys;
    }
  }

  /// There is no shorter way than through a public key, so it draws one of its own.
  [[nodiscard]] std::unique_ptr<rlwe::ZeroEncryptor> secret_encryptor(
      const SmallPoly& secret) const override {
    const std::optional<Poly> key = draw_public_key(secret, context().basis(context().encryption_primes()));
    if (!key) throw Error(ExitCode::bad_input, "the secret key has no inverse, so keygen did not make it");
    return encryptor_for(*key);
  }

  [[nodiscard]] std::unique_ptr<rlwe::ZeroEncryptor> public_encryptor(const Ciphertext& key) const override {
    return encryptor_for(key.parts[0]);
  }

  [[nodiscard]] Secret<Operand> prepare(const SmallPoly& secret) const override {
    return Secret<Operand>(ring().to_operand(std::move(*full_secret(secret, context().chain()))));
  }

 private:
  [[nodiscard]] std::unique_ptr<rlwe::ZeroEncryptor> encryptor_for(const Poly& key) const {
    return std::make_unique<Encryptor>(ring(), key, context().basis(context().encryption_primes()),
                                       context().chain(), context().sigma());
  }

  [[nodiscard]] SmallPoly one() const {
    SmallPoly terms(ring().shape().error_terms);
    terms[0] = 1;
    return ring().reduce(std::move(terms));
  }

  [[nodiscard]] Secret<Poly> full_secret(const SmallPoly& secret, const Basis& basis) const {
    Secret<Poly> key(ring().arithmetic().zero(basis));
    ring().arithmetic().add_small(*key, secret, context().largest_plain_modulus());
    ring().arithmetic().add_small(*key, one());
    return key;
  }

  /// Phi_m splits into linear factors modulo each prime p, so a unit has the inverse x^(p - 2).
  [[nodiscard]] Secret<Poly> invert(const Operand& x) const {
    std::vector<Buffer> limbs(x.basis().size());
    parallel_for(limbs.size(), [&](std::size_t i) {
      const Basis prime = x.basis().slice(i, 1);
      const Word exponent = prime[0].value - 2;
      Poly power = ring().arithmetic().residues(one(), prime);
      const auto multiply = [&](const Operand* factor) {
        const Secret<Operand> own(ring().to_operand(std::move(power)));
        power = ring().multiply(*own, factor != nullptr ? *factor : *own, prime);
      };
      for (int bit = prime[0].bits(); bit-- > 0;) {
        multiply(nullptr);
        if ((exponent >> bit & 1) != 0) multiply(&x);
      }
      limbs[i] = power.take(prime[0]);
    });
    return Secret<Poly>(Poly(x.basis(), std::move(limbs)));
  }

  /// Nothing if f has no inverse.
  [[nodiscard]] std::optional<Poly> draw_public_key(const SmallPoly& secret, const Basis& basis) const {
    const Secret<Operand> key(ring().to_operand(std::move(*full_secret(secret, basis))));
    const Secret<Operand> inverse(ring().to_operand(std::move(*invert(*key))));
    Secret<Poly> excess(ring().multiply(*key, *inverse, basis));
    ring().arithmetic().add_small(*excess, one(), -1);
    Word any = 0;
    for (const rns::Modulus& prime : basis)
      for (const Word residue : excess->limb(prime)) any |= residue;
    // A secret with no inverse is never used, and everyone knows that the one in use has one.
    if (declassify(any != 0)) return std::nullopt;

    const Secret<Operand> numerator(
        ring().to_operand(ring::sample_secret(rlwe::blinder_for(context().secret()), ring().shape().dimension,
                                              context().sigma()),
                          basis));
    Poly public_key = ring().multiply(*numerator, *inverse, basis);
    ring().arithmetic().scale(public_key, context().largest_plain_modulus());
    return public_key;
  }
};

}  // namespace

std::unique_ptr<exact::Cipher> make_cipher(const Ring& ring, const exact::Context& context) {
  return std::make_unique<Cipher>(ring, context);
}

}  // namespace hetool::exact::yashe
