#include "schemes/exact/cipher.h"

#include "kernels/multiplier.h"
#include "rlwe/secret_spectrum.h"
#include "rlwe/word_gadget.h"

namespace hetool::exact {

SmallPoly scaling_corrections(const mpz_class& modulus, Word plain_modulus, const SmallPoly& plaintext) {
  const kernels::Multiplier fraction(mpz_fdiv_ui(modulus.get_mpz_t(), plain_modulus), plain_modulus);
  SmallPoly corrections(plaintext.size());
  for (std::size_t i = 0; i < plaintext.size(); ++i)
    corrections[i] = static_cast<std::int64_t>(fraction.rounded_quotient(plaintext[i]));
  return corrections;
}

void add_scaled_plaintext(rns::WeightedSum& part, const Basis& basis, Word plain_modulus,
                          const SmallPoly& plaintext) {
  // Q m / t is rounded as a whole: floor(Q / t) m alone would add noise of the size of t.
  const mpz_class modulus = basis.product();
  part.add(plaintext, modulus / plain_modulus);
  part.add(scaling_corrections(modulus, plain_modulus, plaintext), 1);
}

std::vector<mpz_class> Cipher::row_weights() const {
  if (!context_->can_multiply()) return {};
  const Basis basis = context_->basis(context_->key_primes());
  return context_->word_bits() > 0
             ? rlwe::WordGadget::row_weights(context_->word_bits(), basis)
             : rlwe::RnsGadget::row_weights(context_->runs(context_->row_ends()), basis);
}

Keys Cipher::make_keys() const {
  SmallPoly secret = rlwe::draw_secret(*ring_, context_->secret(), context_->sigma());
  const rlwe::SecretKey key(*ring_, secret, context_->basis(context_->key_primes()), context_->sigma());
  return {std::move(secret),
          {key.encrypt_zero(), rlwe::make_switching_key(key, *key.square(), row_weights())}};
}

std::unique_ptr<ZeroEncryptor> Cipher::secret_encryptor(const SmallPoly& secret) const {
  return std::make_unique<rlwe::SecretKey>(*ring_, secret, context_->chain(), context_->sigma());
}

std::unique_ptr<ZeroEncryptor> Cipher::public_encryptor(const Ciphertext& key) const {
  return std::make_unique<rlwe::PublicKey>(*ring_, key, context_->basis(context_->encryption_primes()),
                                           context_->chain(), context_->secret(), context_->sigma());
}

void Cipher::add_plaintext(Word plain_modulus, Ciphertext& ciphertext, const SmallPoly& plaintext) const {
  rns::WeightedSum body = ring_->arithmetic().start_sum();
  body.add(ciphertext.parts[0], 1);
  add_scaled_plaintext(body, ciphertext.basis(), plain_modulus, plaintext);
  body.evaluate_into(ciphertext.parts[0]);
}

Secret<Operand> Cipher::prepare(const SmallPoly& secret) const {
  return Secret<Operand>(ring_->to_operand(secret, context_->chain()));
}

Secret<Poly> Cipher::phase(const Operand& secret, const Ciphertext& ciphertext) const {
  // Where each part has several digits, these are the top ones.
  const std::size_t count = ciphertext.parts.size();
  const Basis& basis = ciphertext.basis();
  Secret<Poly> phase = rlwe::phase_of(*ring_, count > 1 ? &ciphertext.parts[count / 2 - 1] : nullptr,
                                      ciphertext.parts.back(), secret);
  // What a limb has past the ring's dimension means nothing.
  for (const rns::Modulus& prime : basis)
    std::ranges::fill(phase->limb(prime).subspan(ring_->shape().dimension), 0);
  return phase;
}

void raise(const rns::Arithmetic& arithmetic, const Context& context, Ciphertext& ciphertext,
           std::size_t level) {
  const std::size_t own = context.level_of(ciphertext);
  if (own == level) return;
  if (context.has_digits()) {
    for (const std::size_t lowest : {own, std::size_t{0}})
      for (std::size_t digit = own; digit < level; ++digit)
        ciphertext.parts.insert(ciphertext.parts.begin() + static_cast<std::ptrdiff_t>(lowest),
                                arithmetic.zero(context.chain()));
    return;
  }
  const Basis added = context.basis(level).without(ciphertext.basis());
  for (Poly& part : ciphertext.parts) {
    arithmetic.scale(part, added.product());
    part.append(arithmetic.zero(added));
  }
}

}  // namespace hetool::exact
