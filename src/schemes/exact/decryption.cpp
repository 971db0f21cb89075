#include "schemes/exact/decryption.h"

#include <algorithm>
#include <cmath>

#include "base/constant_time.h"
#include "kernels/multiplier.h"
#include "rns/crt.h"

namespace hetool::exact {
namespace {

using kernels::below_mask;

/// The kernels reduce modulo a prime from here on, whatever the size of what is reduced.
constexpr Word kLeastKernelTarget = 64;

Word largest_centred(std::span<const Word> residues, Word prime) {
  Word largest = 0;
  for (const Word residue : residues) {
    const Word size = residue ^ ((residue ^ (prime - residue)) & below_mask(prime - residue, residue));
    largest ^= (largest ^ size) & below_mask(largest, size);
  }
  return largest;
}

/// t v is the fraction t phase / Q modulo 1. One prime shows its leading bits, and it is shifted up to show
/// the rest. All are looked at, since the noise's size is a secret; the first that are not all but zero give
/// the least budget.
double measure_budget(const rns::Arithmetic& arithmetic, Poly& phase, Word plain_modulus,
                      const Basis& window) {
  constexpr int kSignificantBits = 8;
  const int step = window[0].bits() - kSignificantBits - 3;
  const double all_bits = phase.basis().log2();
  double budget = all_bits;
  for (int shift = 0; shift < all_bits; shift += step) {
    arithmetic.scale(phase, shift == 0 ? plain_modulus : Word{1} << step);
    const Secret<Poly> leading(arithmetic.rescaled(phase, window));
    const auto largest =
        static_cast<std::int64_t>(largest_centred(leading->limb(window[0]), window[0].value));
    const double shown = shift + window.log2() - branchless::log2(static_cast<double>(2 * largest));
    budget = branchless::min(budget, branchless::select(largest >> kSignificantBits != 0, shown, all_bits));
  }
  return budget;
}

/// round(t phase / Q) modulo t.
SmallPoly round_to_plaintext(const rns::Arithmetic& arithmetic, const Poly& phase, Word t) {
  if (t >= kLeastKernelTarget) {
    const rns::Modulus prime(t);
    const Secret<Poly> residues(arithmetic.rescaled(phase, Basis({prime})));
    return {residues->limb(prime).begin(), residues->limb(prime).end()};
  }
  // One prime shows far more of the leading bits than a small t needs.
  const Basis window = phase.basis().prefix(1);
  const Secret<Poly> leading(arithmetic.rescaled(phase, window));
  const kernels::Multiplier ratio(t, window[0].value);
  SmallPoly plaintext;
  plaintext.reserve(arithmetic.length());
  for (const Word residue : leading->limb(window[0]))
    plaintext.push_back(static_cast<std::int64_t>(kernels::fold(ratio.rounded_quotient(residue), t)));
  return plaintext;
}

/// The same by a conversion that does not know its overflow (Bajard, Eynard, Hasan and Zucca 2016). Scaled by
/// gamma, a power of two, the overflow and the noise fall into the bits below the plaintext.
SmallPoly round_with_gamma(const rns::Arithmetic& arithmetic, const Poly& phase, Word t) {
  const int gamma_bits = kernels::kMaxWidePrimeBits - 1 - static_cast<int>(std::bit_width(t));
  const mpz_class modulus = mpz_class(t) << gamma_bits;
  const Word target = modulus.get_ui();
  const Basis& basis = phase.basis();
  const Secret<Poly> scaled(arithmetic.scaled(phase, modulus * rns::inverse_cofactors(basis), basis));
  SmallPoly plaintext(arithmetic.length(), std::int64_t{1} << (gamma_bits - 1));
  for (const rns::Modulus& prime : basis) {
    mpz_class inverse = prime.value;
    mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), modulus.get_mpz_t());
    const kernels::Multiplier weight(target - inverse.get_ui(), target);
    const std::span<const Word> residues = scaled->limb(prime);
    for (std::size_t i = 0; i < residues.size(); ++i)
      plaintext[i] =
          static_cast<std::int64_t>(kernels::fold(plaintext[i] + weight.times(residues[i]), target));
  }
  for (std::int64_t& coefficient : plaintext) coefficient >>= gamma_bits;
  return plaintext;
}

}  // namespace

SmallPoly Decryptor::round(Word plain_modulus, const Poly& phase) const {
  const Variant variant = cipher_->context().variant();
  SmallPoly plaintext =
      (variant == Variant::behz || variant == Variant::hpr ? round_with_gamma : round_to_plaintext)(
          cipher_->ring().arithmetic(), phase, plain_modulus);
  plaintext.resize(cipher_->ring().shape().dimension);
  return plaintext;
}

SmallPoly Decryptor::plaintext(Word plain_modulus, const Ciphertext& ciphertext) const {
  return round(plain_modulus, *cipher_->phase(*secret_, ciphertext));
}

Decryption Decryptor::decrypt(Word plain_modulus, const Ciphertext& ciphertext) const {
  Secret<Poly> phase = cipher_->phase(*secret_, ciphertext);
  Decryption result{round(plain_modulus, *phase)};
  result.budget_bits = branchless::max(
      0.0, measure_budget(cipher_->ring().arithmetic(), *phase, plain_modulus, ciphertext.basis().prefix(1)));
  return result;
}

}  // namespace hetool::exact
