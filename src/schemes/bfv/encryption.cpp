#include "schemes/bfv/encryption.h"

#include <algorithm>
#include <cmath>

#include "kernels/multiplier.h"

namespace hetool::bfv {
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

/// t v is the fraction t phase / Q modulo 1. One prime shows its leading bits; while those are all but zero,
/// the fraction is shifted up. Only the noise's size, which is reported anyway, steers the loop.
double measure_budget(const rns::Arithmetic& arithmetic, Poly& phase, Word plain_modulus,
                      const Basis& window) {
  constexpr int kSignificantBits = 8;
  const int step = window[0].bits() - kSignificantBits - 3;
  arithmetic.scale(phase, plain_modulus);
  for (int shift = 0; shift < phase.basis().log2(); shift += step) {
    const Secret<Poly> leading(arithmetic.rescaled(phase, window));
    const Word largest = largest_centred(leading->limb(window[0]), window[0].value);
    if (largest >> kSignificantBits != 0)
      return shift + window.log2() - std::log2(2 * static_cast<double>(largest));
    arithmetic.scale(phase, Word{1} << step);
  }
  return phase.basis().log2();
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

}  // namespace

void add_plaintext(const Ring& ring, Word plain_modulus, Ciphertext& ciphertext, const SmallPoly& plaintext) {
  // Q m / t is rounded as a whole: floor(Q / t) m alone would add noise of the size of t.
  const mpz_class modulus = ciphertext.basis().product();
  const kernels::Multiplier fraction(mpz_fdiv_ui(modulus.get_mpz_t(), plain_modulus), plain_modulus);
  SmallPoly corrections(plaintext.size());
  for (std::size_t i = 0; i < plaintext.size(); ++i)
    corrections[i] = static_cast<std::int64_t>(fraction.rounded_quotient(plaintext[i]));
  ring.arithmetic().add_small(ciphertext.parts[0], plaintext, modulus / plain_modulus);
  ring.arithmetic().add_small(ciphertext.parts[0], corrections);
}

Decryption decrypt(Word plain_modulus, const rlwe::SecretKey& key, const Ciphertext& ciphertext) {
  const rns::Arithmetic& arithmetic = key.ring().arithmetic();
  Secret<Poly> phase = key.phase(ciphertext);
  Decryption result{round_to_plaintext(arithmetic, *phase, plain_modulus)};
  result.budget_bits =
      std::max(0.0, measure_budget(arithmetic, *phase, plain_modulus, ciphertext.basis().prefix(1)));
  return result;
}

}  // namespace hetool::bfv
