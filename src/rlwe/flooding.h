#pragma once

#include "base/digest.h"
#include "rlwe/encryption.h"

/// Noise that drowns the noise of a ciphertext, which holds traces of its inputs and of the key.
namespace hetool::rlwe {

/// The statistical security of a flood, over so many ciphertexts of one key.
constexpr double kFloodSecurityBits = 40;
constexpr std::size_t kFloodedCiphertexts = std::size_t{1} << 16;

/// log2 of a flood's standard deviation, over the length of the noise that it hides (Li, Micciancio, Schultz
/// and Sorrell 2022).
[[nodiscard]] double flood_gain_bits();

/// A discrete Gaussian in each coefficient, of any width.
class Flood {
 public:
  /// For a noise whose coefficients make a vector that is at most 2^length_bits long.
  [[nodiscard]] static Flood hiding(double length_bits);

  /// log2 of a bound on its standard deviation.
  [[nodiscard]] double deviation_bits() const;
  /// It takes no branch on what it draws.
  void add_to(const Ring& ring, Poly& total, const SecretStream& stream) const;
  /// Adds its width, so that floods of two widths never come from one stream.
  Hasher& add_width(Hasher& hasher) const { return hasher.add_number(top_bit_); }

 private:
  explicit Flood(std::size_t top_bit) : top_bit_(top_bit) {}

  std::size_t top_bit_;
};

Hasher& add_residues(Hasher& hasher, const Poly& poly);

/// Adds an encryption of zero and a flood. The seed is a hash of the ciphertext, which no one knows who lacks
/// the inputs that it was computed from. So the same inputs always give the same bytes.
[[nodiscard]] Ciphertext concealed(const Ring& ring, const PublicKey& key, const Ciphertext& value,
                                   const Flood& flood);

}  // namespace hetool::rlwe
