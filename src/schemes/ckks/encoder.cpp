#include "schemes/ckks/encoder.h"

#include "kernels/multiplier.h"

namespace hetool::ckks {
namespace {

/// As many as a small polynomial takes.
constexpr std::size_t kPieceBits = 48;

Fixed wrapped(const mpz_class& value) {
  const mpz_class size = abs(value);
  const Fixed low = Fixed{mpz_class(size >> 64).get_ui()} << 64 | size.get_ui();
  return value < 0 ? 0 - low : low;
}

Fixed as_factor(const mpq_class& ratio) { return wrapped(mpz_class(ratio << kFactorBits)); }

/// The exponent of the least power of two above its size.
std::size_t bits_above(const mpq_class& scale) {
  return mpz_sizeinbase(mpz_class(abs(scale)).get_mpz_t(), 2);
}

/// The centred coefficients modulo 2^128, whatever the size of the modulus. With y_j the residues times the
/// inverses of their cofactors, a coefficient is the sum of y_j Q / q_j, less Q times the rounded sum of y_j
/// / q_j.
SecretVector<Fixed> lift(const Poly& x, std::size_t length) {
  constexpr int kShareBits = 40;
  const mpz_class modulus = x.basis().product();
  SecretVector<Fixed> values(length);
  SecretVector<Word> shares(length, Word{1} << (kShareBits - 1));
  for (const rns::Modulus& prime : x.basis()) {
    const mpz_class cofactor = modulus / prime.value;
    const kernels::Multiplier inverse(prime.inverse(rns::residue(cofactor, prime)), prime.value);
    const Fixed weight = wrapped(cofactor);
    const DoubleWord reciprocal = (DoubleWord{1} << (64 + kShareBits)) / prime.value;
    const std::span<const Word> limb = x.limb(prime);
    for (std::size_t i = 0; i < length; ++i) {
      const Word digit = inverse.times(limb[i]);
      values[i] += digit * weight;
      shares[i] += static_cast<Word>(digit * reciprocal >> 64);
    }
  }
  const Fixed whole = wrapped(modulus);
  for (std::size_t i = 0; i < length; ++i) values[i] -= (shares[i] >> kShareBits) * whole;
  return values;
}

}  // namespace

void Encoder::add(Poly& total, const Values& values, const mpq_class& scale) const {
  Embedding::Line slots(values.size());
  for (std::size_t slot = 0; slot < slots.size(); ++slot) slots[slot].real = values[slot];
  add_coefficients(total, embedding_.to_coefficients(slots), scale);
}

void Encoder::add(Poly& total, Fixed value, const mpq_class& scale) const {
  Embedding::Line coefficients(arithmetic_->length() / 2);
  coefficients[0].real = value;
  add_coefficients(total, coefficients, scale);
}

void Encoder::add_coefficients(Poly& total, const Embedding::Line& coefficients,
                               const mpq_class& scale) const {
  // What the fixed point cannot hold of the scale is left for a factor on the residues.
  const std::size_t bits = std::min<std::size_t>(bits_above(scale), kFractionBits);
  const std::size_t excess = bits_above(scale) - bits;
  const Fixed factor = as_factor(scale >> (kFractionBits + excess));
  const std::size_t half = coefficients.size();
  SecretVector<SignedDoubleWord> rest(2 * half);
  for (std::size_t i = 0; i < half; ++i) {
    rest[i] = static_cast<SignedDoubleWord>(times(coefficients[i].real, factor));
    rest[half + i] = static_cast<SignedDoubleWord>(times(coefficients[i].imaginary, factor));
  }
  rns::SmallPoly piece(rest.size());
  for (std::size_t shift = 0; shift < bits; shift += kPieceBits) {
    const Word mask = shift + kPieceBits < bits ? (Word{1} << kPieceBits) - 1 : ~Word{0};
    for (std::size_t i = 0; i < piece.size(); ++i)
      piece[i] = static_cast<std::int64_t>(static_cast<Word>(rest[i] >> shift) & mask);
    arithmetic_->add_small(total, piece, mpz_class(1) << (shift + excess));
  }
}

Unscaler::Unscaler(const mpq_class& scale) {
  ensure(abs(scale) >= 1 && bits_above(scale) <= kFractionBits, "a scale suits the decoder");
  shift_ = kFractionBits + 1 - bits_above(scale);
  factor_ = as_factor((mpq_class(1) << (kFractionBits - shift_)) / scale);
}

SecretVector<Fixed> Encoder::coefficients(const Poly& phase) const {
  return lift(phase, arithmetic_->length());
}

Embedding::Line Encoder::decode(const Poly& phase, const mpq_class& scale) const {
  const Unscaler unscaled(scale);
  const SecretVector<Fixed> whole = coefficients(phase);
  Embedding::Line line(whole.size() / 2);
  for (std::size_t i = 0; i < line.size(); ++i)
    line[i] = {unscaled(whole[i]), unscaled(whole[line.size() + i])};
  return embedding_.to_slots(std::move(line));
}

}  // namespace hetool::ckks
