#include "rlwe/flooding.h"

#include <algorithm>
#include <cmath>

#include "ring/samplers.h"

namespace hetool::rlwe {
namespace {

/// A flood has a Gaussian digit at every second bit, and one at its top bit. Each is so wide that, given
/// their sum, it still has a smooth deviation of 6.3 / sqrt(1 + 4^2). So the sum is Gaussian too (Micciancio
/// and Walter 2017).
constexpr double kDigitSigma = 6.3;
/// What the lower digits add to the deviation of the top one, at most.
constexpr double kLowerDigitsShare = 1.13;
/// Digits are added up in a word while they span at most so many bits.
constexpr std::size_t kWordSpanBits = 40;
/// No modulus is wider.
constexpr double kMostTopBit = 6000;

}  // namespace

double flood_gain_bits() { return (std::log2(24.0 * kFloodedCiphertexts) + kFloodSecurityBits) / 2; }

Flood Flood::hiding(double length_bits) {
  const double bits = std::max(length_bits, 0.0) + flood_gain_bits() - std::log2(kDigitSigma);
  return Flood(static_cast<std::size_t>(std::min(std::ceil(bits), kMostTopBit)));
}

double Flood::deviation_bits() const {
  return static_cast<double>(top_bit_) + std::log2(kDigitSigma * kLowerDigitsShare);
}

void Flood::add_to(const Ring& ring, Poly& total, const SecretStream& stream) const {
  const std::size_t dimension = ring.shape().dimension;
  for (std::size_t first = 0; first <= top_bit_; first += kWordSpanBits) {
    SmallPoly piece(dimension);
    for (std::size_t bit = first; bit < first + kWordSpanBits && bit <= top_bit_; ++bit) {
      if (bit % 2 == 1 && bit != top_bit_) continue;
      const SmallPoly digits = ring::sample_gaussian(dimension, kDigitSigma, stream);
      for (std::size_t i = 0; i < dimension; ++i) piece[i] += digits[i] << (bit - first);
    }
    ring.arithmetic().add_small(total, piece, mpz_class(1) << first);
  }
}

Hasher& add_residues(Hasher& hasher, const Poly& poly) {
  for (const rns::Modulus& prime : poly.basis()) {
    const std::span<const Word> limb = poly.limb(prime);
    hasher.add_number(prime.value)
        .add_bytes({reinterpret_cast<const std::uint8_t*>(limb.data()), limb.size_bytes()});
  }
  return hasher;
}

Ciphertext concealed(const Ring& ring, const PublicKey& key, const Ciphertext& value, const Flood& flood) {
  Hasher hasher;
  for (const Poly& part : value.parts) add_residues(hasher, part);
  const SecretStream stream(flood.add_width(hasher).finish());
  Ciphertext result = key.encrypt_zero_from(stream);
  for (std::size_t part = 0; part < result.parts.size(); ++part)
    ring.arithmetic().add(result.parts[part], {&value.parts.at(part)});
  flood.add_to(ring, result.parts[0], stream);
  return result;
}

}  // namespace hetool::rlwe
