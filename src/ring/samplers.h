#pragma once

#include "base/random.h"
#include "base/secret.h"
#include "base/secret_distribution.h"
#include "ring/ring.h"

namespace hetool::ring {

constexpr double kMaxSigma = 512;
/// No Gaussian value is more than this many standard deviations.
constexpr double kGaussianReach = 12;

/// Uniform residues, determined by the seed; stored files depend on how. The limb of a prime q takes the
/// words of the seed's stream labelled q, cuts each to q's bit width, and skips those that are not below q.
[[nodiscard]] Poly expand_uniform(const Seed& seed, const Basis& basis, std::size_t length);

/// Independent coefficients, but for a sparse secret's fixed weight. `sigma` serves a Gaussian one.
[[nodiscard]] SmallPoly sample_secret(const SecretDistribution& distribution, std::size_t length,
                                      double sigma, const SecretStream& stream = {});

/// Secret discrete Gaussian values, by comparing a random word with every entry of a cumulative table.
/// A wide Gaussian is put together from two narrow ones.
[[nodiscard]] SmallPoly sample_gaussian(std::size_t length, double sigma, const SecretStream& stream = {});

/// Secret discrete Gaussian values in two's complement, so wide that they fill all but a few of 128 bits.
/// None is more than 9.4 deviations.
[[nodiscard]] SecretVector<DoubleWord> sample_flooding(std::size_t length);
/// Their standard deviation, about 2^120.6.
[[nodiscard]] double flooding_sigma();

/// An error that is spherical in the canonical embedding: drawn over all powers of X, then reduced.
/// Its embeddings have the variance RingShape::error_spread times sigma^2.
[[nodiscard]] SmallPoly sample_error(const Ring& ring, double sigma, const SecretStream& stream = {});

}  // namespace hetool::ring
