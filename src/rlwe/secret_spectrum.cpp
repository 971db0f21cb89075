#include "rlwe/secret_spectrum.h"

#include <algorithm>
#include <cmath>

#include "ring/samplers.h"

namespace hetool::rlwe {

SecretSpectrum::SecretSpectrum(std::size_t dimension) {
  // Squared sizes are nearly exponential with mean 2 n / 3, so a bound follows from how many embeddings
  // we expect above it: 0.6 of a conjugate pair for the first band, and half of the earlier bands' after
  // that.
  constexpr std::array<std::size_t, kSpectrumBands - 1> kRanks{16, 128, 1024};
  const auto n = static_cast<double>(dimension);
  std::size_t rank = 0;
  for (std::size_t band = 0; band < kSpectrumBands; ++band) {
    const double expected_above = band == 0 ? 1.2 : static_cast<double>(rank) / 2;
    const std::size_t next = band < kRanks.size() ? std::min(kRanks[band], dimension) : dimension;
    bands_[band] = {next - rank, std::ceil(2 * n / 3 * std::log(n / expected_above))};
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

ring::SmallPoly draw_secret(const ring::Ring& ring) {
  const SecretSpectrum spectrum(ring.shape().dimension);
  for (;;) {
    ring::SmallPoly secret = ring::sample_ternary(ring.shape().dimension);
    if (spectrum.admits(ring.embedding_norms(secret))) return secret;
  }
}

}  // namespace hetool::rlwe
