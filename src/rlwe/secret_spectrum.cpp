#include "rlwe/secret_spectrum.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/constant_time.h"
#include "ring/samplers.h"

namespace hetool::rlwe {
namespace {

constexpr double kJointFailureBits = 66;

/// The size of the embedding of this rank, largest first, of the element whose coefficients are all 1.
double all_ones_embedding(const ring::RingShape& shape, std::size_t rank) {
  // In a normal basis that element is 1 or -1.
  if (shape.has_normal_basis()) return 1;
  // In the power basis it is a geometric series, within 1 / sin(pi k / m) at the k-th root and its conjugate.
  const std::size_t root = shape.is_power_of_two() ? rank | 1 : rank / 2 + 1;
  const double bound =
      1 / std::sin(std::numbers::pi * static_cast<double>(root) / static_cast<double>(shape.index));
  // It is also minus the sum of the other powers of X, which are few if m has only large factors.
  return std::min(bound, static_cast<double>(std::min(shape.dimension, shape.index - shape.dimension)));
}

}  // namespace

SecretSpectrum::SecretSpectrum(const ring::RingShape& shape, const SecretDistribution& distribution,
                               double sigma) {
  // About their mean, squared sizes are nearly exponential, so a bound follows from how many embeddings we
  // expect above it: 0.6 of a conjugate pair for the first band, and half of the earlier bands' after that.
  const std::size_t dimension = shape.dimension;
  constexpr std::array<std::size_t, kSpectrumBands - 1> kRanks{16, 128, 1024};
  const auto n = static_cast<double>(dimension);
  const auto draws = static_cast<double>(distribution.draws);
  std::size_t rank = 0;
  for (std::size_t band = 0; band < kSpectrumBands; ++band) {
    const double above = static_cast<double>(rank);
    // A joint secret cannot be drawn again. It has more than `rank` above a bound with probability at most (e
    // expected / rank)^(rank / 2), and any above the first with half of those expected.
    const double expected_above = draws == 1 ? (band == 0 ? 1.2 : above / 2)
                                  : band == 0
                                      ? std::exp2(-kJointFailureBits)
                                      : above / std::numbers::e * std::exp2(-2 * kJointFailureBits / above);
    const std::size_t next = band < kRanks.size() ? std::min(kRanks[band], dimension) : dimension;
    const double bound = std::sqrt(draws * shape.spread() * distribution.variance(dimension, sigma) *
                                   std::log(n / expected_above)) +
                         draws * distribution.mean() * all_ones_embedding(shape, rank / 2);
    bands_[band] = {next - rank, std::ceil(bound * bound)};
    rank = next;
  }
}

bool SecretSpectrum::admits(const SecretVector<double>& squared_sizes) const {
  std::size_t rank = 0;
  std::size_t violations = 0;
  for (const Band& band : bands_) {
    std::size_t above = 0;
    for (const double size : squared_sizes) above += static_cast<std::size_t>(size > band.squared_bound);
    violations += static_cast<std::size_t>(above > rank);
    rank += band.embeddings;
  }
  return violations == 0;
}

ring::SmallPoly draw_secret(const ring::Ring& ring, const SecretDistribution& distribution, double sigma) {
  const SecretSpectrum spectrum(ring.shape(), distribution, sigma);
  for (;;) {
    ring::SmallPoly secret = ring::sample_secret(distribution, ring.shape().dimension, sigma);
    // A secret that fails is never used, and everyone knows that the one in use has passed.
    if (declassify(spectrum.admits(ring.embedding_norms(secret)))) return secret;
  }
}

}  // namespace hetool::rlwe
