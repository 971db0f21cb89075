#pragma once

#include <array>

#include "base/secret_distribution.h"
#include "ring/ring.h"

namespace hetool::rlwe {

constexpr std::size_t kSpectrumBands = 4;

/// Public bounds on the secret's complex embeddings, which set how fast noise grows.
///
/// Deep in a circuit, nearly all the noise sits in the few embeddings where the secret is largest. So the
/// embeddings are ranked by size and cut into bands, each with its own bound. Half or more of all
/// secrets meet the bounds, and key generation draws until one does: that costs about one bit of entropy.
/// Those of a joint secret are wider, and fail with probability at most 2^-64.
class SecretSpectrum {
 public:
  struct Band {
    std::size_t embeddings = 0;
    double squared_bound = 0;
  };

  SecretSpectrum(const ring::RingShape& shape, const SecretDistribution& distribution, double sigma);

  /// Largest first.
  [[nodiscard]] const std::array<Band, kSpectrumBands>& bands() const { return bands_; }
  [[nodiscard]] bool admits(const SecretVector<double>& squared_sizes) const;

 private:
  std::array<Band, kSpectrumBands> bands_;
};

/// A secret within the spectrum of its ring and distribution.
[[nodiscard]] ring::SmallPoly draw_secret(const ring::Ring& ring, const SecretDistribution& distribution,
                                          double sigma);

}  // namespace hetool::rlwe
