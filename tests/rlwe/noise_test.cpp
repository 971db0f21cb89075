#include "rlwe/noise.h"

#include <algorithm>
#include <cmath>

#include "ring/catalogue.h"
#include "ring/samplers.h"
#include "support/secret_source.h"
#include "support/statistics.h"

using namespace hetool;
using rlwe::Noise;

TEST_CASE("a product of Gaussians has the moments k!^L, far outside the range of a double") {
  Noise product = Noise::bounded(-3000);
  for (int factor = 0; factor < 44; ++factor) product = product * Noise::gaussian(4.0);
  CHECK(std::abs(product.size_bits() - (-3000 + 44 * (1 + std::log2(2.0) / 4))) < 1e-9);
  // Markov's inequality is best at k = 2 here: 64 / 4 bits above that norm, and 15 for the embeddings.
  CHECK(std::abs(product.tail_bits(rlwe::SecretSpectrum(*ring::find_ring(65535, 2), {}, 3.2), 64) -
                 (product.size_bits() + 16 + 15)) < 1e-9);
}

TEST_CASE("noise that squares without end stays too large, and can still be stored") {
  Noise noise = Noise::bounded(10);
  for (int step = 0; step < 100; ++step) {
    noise = noise.shifted(noise.size_bits());
    REQUIRE(noise.as_stored().size_bits() > 10);
  }
}

TEST_CASE("stored noise with one entry out of all proportion has finite bounds, also once it is squared") {
  const rlwe::SecretSpectrum spectrum(*ring::find_ring(65535, 2), {}, 3.2);
  const double logarithm = GENERATE(150.0, 900.0, 1e300);
  for (std::size_t entry = 1; entry < Noise::kEntries; ++entry) {
    std::vector<double> logarithms(Noise::kEntries, -50.0);
    logarithms[entry] = logarithm;
    Noise noise = Noise::from_logarithms(logarithms).value();
    for (int step = 0; step < 8; ++step) {
      REQUIRE(std::isfinite(noise.size_bits()));
      REQUIRE(std::isfinite(noise.tail_bits(spectrum, 64)));
      noise = (noise * noise).as_stored();
    }
  }
}

TEST_CASE("sums add amplitudes, and storing a bound never lowers it") {
  const Noise x = Noise::gaussian(9.0).shifted(-700.3);
  CHECK(std::abs((x + x).size_bits() - x.size_bits() - 1) < 1e-9);
  CHECK(std::abs(x.hypot(x).size_bits() - x.size_bits() - 0.5) < 1e-9);
  CHECK((x + Noise()).size_bits() == x.size_bits());

  const double stored = Noise::from_logarithms(x.to_logarithms()).value().size_bits();
  CHECK((stored >= x.size_bits() && stored < x.size_bits() + 0.02));
  CHECK_FALSE(Noise::from_logarithms({1.0}));
  CHECK_FALSE(Noise::from_logarithms(std::vector<double>(Noise::kEntries, std::nan(""))));
}

TEST_CASE("secrets keep to their spectrum, which admits about half of all or more", "[long]") {
  const test::SecretSource source(1);
  const ring::RingShape shape = GENERATE(*ring::find_ring(4369, 2), *ring::find_ring(8192, 65537));
  const SecretDistribution distribution =
      SecretDistribution::parse(GENERATE("ternary", "binary", "gaussian", "sparse:32"));
  CAPTURE(shape.index, distribution.to_string());
  const std::unique_ptr<ring::Ring> ring = ring::make_ring(shape, kernels::kPortableBackend);
  const rlwe::SecretSpectrum spectrum(shape, distribution, 3.2);
  SecretVector<double> norms = ring->embedding_norms(rlwe::draw_secret(*ring, distribution, 3.2));
  std::ranges::sort(norms, std::greater<>());
  std::size_t rank = 0;
  for (const rlwe::SecretSpectrum::Band& band : spectrum.bands()) {
    CHECK(norms[rank] <= band.squared_bound);
    rank += band.embeddings;
  }
  CHECK(rank == 4096);

  int admitted = 0;
  for (int trial = 0; trial < 200; ++trial)
    admitted += spectrum.admits(ring->embedding_norms(ring::sample_secret(distribution, 4096, 3.2))) ? 1 : 0;
  CHECK(admitted > 60);
  // The bounds are tight where the embeddings are Gaussian.
  if (distribution.mean() == 0 && distribution.weight == 0) CHECK(admitted < 160);
}

TEST_CASE("redrawing secrets leaves their coefficients uniform") {
  const test::SecretSource source(2);
  const std::unique_ptr<ring::Ring> ring =
      ring::make_ring(*ring::find_ring(8192, 65537), kernels::kPortableBackend);
  ring::SmallPoly all;
  for (int key = 0; key < 16; ++key)
    std::ranges::copy(rlwe::draw_secret(*ring, {}, 3.2), std::back_inserter(all));
  test::check_uniform(all.size() / 2, 9, [&](std::size_t i) { return 3 * all[2 * i] + all[2 * i + 1] + 4; });
}
