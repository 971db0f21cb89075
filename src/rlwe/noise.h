#pragma once

#include <array>
#include <optional>
#include <vector>

#include "rlwe/secret_spectrum.h"

namespace hetool::rlwe {

/// Bounds on a random ring element z in the canonical embedding: for each band of the secret's spectrum and
/// several orders k, the norm (E |z|^2k)^(1/2k) of one embedding. After many products the tail of z is far
/// from Gaussian, and the higher orders are what bounds it.
class Noise {
 public:
  static constexpr std::array<int, 8> kOrders{1, 2, 3, 4, 6, 10, 16, 32};
  static constexpr std::size_t kEntries = kSpectrumBands * kOrders.size();
  using PerBand = std::array<double, kSpectrumBands>;

  /// Zero.
  Noise() = default;
  /// At most 2^bits, for certain.
  [[nodiscard]] static Noise bounded(double bits);
  /// At most these sizes, for certain.
  [[nodiscard]] static Noise bounded(const PerBand& sizes);
  /// A complex Gaussian with these variances.
  [[nodiscard]] static Noise gaussian(const PerBand& variances);
  [[nodiscard]] static Noise gaussian(double variance);

  /// A sum, however its terms are correlated (Minkowski's inequality).
  [[nodiscard]] Noise operator+(const Noise& other) const;
  /// A product of independent factors.
  [[nodiscard]] Noise operator*(const Noise& other) const;
  /// The root of the sum of the squares, however they are correlated.
  [[nodiscard]] Noise hypot(const Noise& other) const;
  /// A bound that holds for either.
  [[nodiscard]] Noise max(const Noise& other) const;
  /// Times 2^bits.
  [[nodiscard]] Noise shifted(double bits) const;
  /// The sum of its images under `count` different automorphisms. Each embedding of that is a sum of as many
  /// of this one's, which may be the largest.
  [[nodiscard]] Noise summed(const SecretSpectrum& spectrum, std::size_t count) const;

  /// What no embedding exceeds, except with probability 2^-failure_bits. It may multiply any noise, however
  /// the two are correlated.
  [[nodiscard]] Noise ceiling(const SecretSpectrum& spectrum, double failure_bits) const;

  /// One figure to compare noises by: log2 of the fourth-moment norm in the largest band.
  [[nodiscard]] double size_bits() const;
  /// log2 of what the sizes of all embeddings add up to, except with probability 2^-failure_bits
  /// (Markov's inequality at the best order).
  [[nodiscard]] double tail_bits(const SecretSpectrum& spectrum, double failure_bits) const;
  /// The same for the root of the mean of their squares.
  [[nodiscard]] double root_mean_square_bits(const SecretSpectrum& spectrum, double failure_bits) const;

  /// log2 of each norm, rounded up to a sixty-fourth.
  [[nodiscard]] std::vector<double> to_logarithms() const;
  [[nodiscard]] static std::optional<Noise> from_logarithms(const std::vector<double>& logarithms);
  /// As it comes back from a file.
  [[nodiscard]] Noise as_stored() const { return from_logarithms(to_logarithms()).value(); }

 private:
  static constexpr int kZeroExponent = -(1 << 20);

  template <typename Operation>
  [[nodiscard]] Noise combined(const Noise& other, Operation operation) const;
  void normalise();

  /// The norms are these times 2^exponent_, which lies far outside the range of a double.
  std::array<double, kEntries> norms_{};
  int exponent_ = kZeroExponent;
};

}  // namespace hetool::rlwe
