#include "schemes/bfv/encryption.h"

#include <algorithm>
#include <cmath>

namespace hetool::bfv {
namespace {

/// All ones if a < b, for values below 2^63.
Word below_mask(Word a, Word b) { return 0 - ((a - b) >> 63); }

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

}  // namespace

EvaluationKey make_evaluation_key(const Setting& setting, const rlwe::SecretKey& key) {
  if (!setting.can_multiply()) return {key.encrypt_zero()};
  const auto weights =
      rlwe::RnsGadget::row_weights(setting.basis(setting.top_level()), setting.basis(setting.key_primes()));
  return {key.encrypt_zero(), rlwe::make_switching_key(key, *key.square(), weights)};
}

void add_plaintext(const Ring& ring, const Setting& setting, Ciphertext& ciphertext,
                   const SmallPoly& plaintext) {
  ring.arithmetic().add_small(ciphertext.parts[0], plaintext,
                              ciphertext.basis().product() / setting.plain_modulus());
}

Decryption decrypt(const Setting& setting, const rlwe::SecretKey& key, const Ciphertext& ciphertext) {
  const rns::Arithmetic& arithmetic = key.ring().arithmetic();
  const Word t = setting.plain_modulus();
  const Basis window = ciphertext.basis().prefix(1);
  Secret<Poly> phase = key.phase(ciphertext);
  const Secret<Poly> leading(arithmetic.rescaled(*phase, window));

  // round(t x / q) modulo t, in fixed point, since a division's time may depend on its operands.
  const auto ratio = static_cast<Word>((DoubleWord{t} << 64) / window[0].value);
  Decryption result;
  result.plaintext.reserve(arithmetic.length());
  for (const Word residue : leading->limb(window[0])) {
    const auto rounded = static_cast<Word>((DoubleWord{residue} * ratio + (Word{1} << 63)) >> 64);
    result.plaintext.push_back(static_cast<std::int64_t>(rounded & below_mask(rounded, t)));
  }
  result.budget_bits = std::max(0.0, measure_budget(arithmetic, *phase, t, window));
  return result;
}

}  // namespace hetool::bfv
