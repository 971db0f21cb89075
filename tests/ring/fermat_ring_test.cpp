#include "ring/fermat/fermat_ring.h"

#include <complex>
#include <numbers>

#include "rns/primes.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/products.h"

using namespace hetool;
using ring::Basis;
using ring::FermatLayout;
using ring::Poly;

namespace {

/// The product modulo X^m - 1 by Kronecker substitution in GMP, then reduced to the normal basis.
std::vector<Word> reference_product(const FermatLayout& layout, const ring::Modulus& prime,
                                    std::span<const Word> left, std::span<const Word> right) {
  const std::size_t m = layout.shape.index;
  const std::vector<Word> exponents = layout.exponents();
  const auto in_powers = [&](std::span<const Word> coefficients) {
    std::vector<Word> powers(m);
    for (std::size_t i = 0; i < exponents.size(); ++i) powers[exponents[i]] = coefficients[i];
    return powers;
  };
  std::vector<Word> terms = test::integer_product(prime, in_powers(left), in_powers(right));
  for (std::size_t u = 0; u < m; ++u) terms[u] = prime.add(terms[u], terms[m + u]);
  // The p roots zeta^(u + k m / p) sum to zero, and just one of them has an exponent that p divides.
  for (const Word p : layout.primes)
    for (std::size_t u = 0; u < m; u += p)
      for (std::size_t k = 1; k < p; ++k)
        terms[(u + k * m / p) % m] = prime.subtract(terms[(u + k * m / p) % m], terms[u]);
  std::vector<Word> product;
  product.reserve(exponents.size());
  for (const Word exponent : exponents) product.push_back(terms[exponent]);
  return product;
}

}  // namespace

TEST_CASE("the rings have the published dimensions and slot counts") {
  const std::vector<std::array<std::size_t, 3>> expected{
      {3855, 2048, 128},    {4369, 4096, 256},    {13107, 8192, 512},    {21845, 16384, 1024},
      {65535, 32768, 2048}, {65537, 65536, 2048}, {196611, 131072, 4096}};
  for (const auto& row : expected) {
    const FermatLayout* layout = ring::find_fermat_layout(row[0]);
    REQUIRE(layout != nullptr);
    CHECK(layout->shape.dimension == row[1]);
    CHECK(layout->slots == row[2]);
  }
  CHECK(ring::find_fermat_layout(32767) == nullptr);
}

TEST_CASE("the tensor transform multiplies as GMP does", "[long]") {
  test::Random random(1);
  for (const FermatLayout& layout : ring::fermat_layouts()) {
    const Basis basis =
        rns::largest_primes(1, layout.shape.prime_step)
            .followed_by(
                Basis({rns::prime_below(layout.shape.prime_step << 7, layout.shape.prime_step, {}).value()}));
    for (const test::Fill fill : test::kFills) {
      const Poly left = test::draw_poly(basis, layout.shape.dimension, fill, random);
      const Poly right = test::draw_poly(basis, layout.shape.dimension, fill, random);
      Poly expected(basis, layout.shape.dimension);
      for (const ring::Modulus& prime : basis)
        std::ranges::copy(reference_product(layout, prime, left.limb(prime), right.limb(prime)),
                          expected.limb(prime).begin());

      for (const kernels::Backend* backend : test::all_backends()) {
        CAPTURE(layout.shape.index, backend->name, fill);
        CHECK(test::multiplies_to(ring::FermatRing(layout, *backend), left, right, expected));
      }
    }
  }
}

TEST_CASE("embeddings match direct evaluation, and a reduced power of X is a root of unity") {
  const FermatLayout& layout = *ring::find_fermat_layout(3855);
  const ring::FermatRing ring(layout, kernels::kPortableBackend);
  const std::vector<Word> exponents = layout.exponents();
  test::Random random(2);
  ring::SmallPoly x(layout.shape.dimension);
  for (std::int64_t& value : x) value = static_cast<std::int64_t>(random() % 3) - 1;

  std::vector<double> expected;
  for (const Word point : exponents) {
    std::complex<double> value;
    for (std::size_t i = 0; i < x.size(); ++i)
      value +=
          static_cast<double>(x[i]) *
          std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(exponents[i] * point % 3855) / 3855);
    expected.push_back(std::norm(value));
  }
  SecretVector<double> norms = ring.embedding_norms(x);
  std::ranges::sort(expected);
  std::ranges::sort(norms);
  for (std::size_t i = 0; i < norms.size(); ++i) REQUIRE(std::abs(norms[i] - expected[i]) < 1e-6);

  for (const std::size_t power : {0, 1, 257, 1285, 3854}) {
    ring::SmallPoly terms(3855);
    terms[power] = 1;
    for (const double norm : ring.embedding_norms(ring.reduce(terms))) REQUIRE(std::abs(norm - 1) < 1e-9);
  }
}
