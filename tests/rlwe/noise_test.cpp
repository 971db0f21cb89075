#include "rlwe/noise.h"

#include <algorithm>
#include <cmath>

#include "ring/fermat_ring.h"
#include "ring/samplers.h"
#include "support/catch.h"

using namespace hetool;
using rlwe::Noise;

TEST_CASE("a product of Gaussians has the moments k!^L, far outside the range of a double") {
  Noise product = Noise::bounded(-3000);
  for (int factor = 0; factor < 44; ++factor) product = product * Noise::gaussian(4.0);
  CHECK(std::abs(product.size_bits() - (-3000 + 44 * (1 + std::log2(2.0) / 4))) < 1e-9);
  // Markov's inequality is best at k = 2 here: 64 / 4 bits above that norm, and 15 for the embeddings.
  CHECK(std::abs(product.tail_bits(rlwe::SecretSpectrum(32768), 64) - (product.size_bits() + 16 + 15)) <
        1e-9);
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

TEST_CASE("secrets keep to their spectrum, which admits about half of all") {
  const ring::FermatRing ring(*ring::find_fermat_layout(4369), kernels::kPortableBackend);
  const rlwe::SecretSpectrum spectrum(4096);
  SecretVector<double> norms = ring.embedding_norms(rlwe::draw_secret(ring));
  std::ranges::sort(norms, std::greater<>());
  std::size_t rank = 0;
  for (const rlwe::SecretSpectrum::Band& band : spectrum.bands()) {
    CHECK(norms[rank] <= band.squared_bound);
    rank += band.embeddings;
  }
  CHECK(rank == 4096);

  int admitted = 0;
  for (int trial = 0; trial < 400; ++trial)
    admitted += spectrum.admits(ring.embedding_norms(ring::sample_ternary(4096))) ? 1 : 0;
  CHECK((admitted > 140 && admitted < 290));
}
