#include "ring/power_of_two/power_of_two_ring.h"

#include "ring/catalogue.h"
#include "ring/fourier.h"
#include "rns/primes.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/products.h"

using namespace hetool;
using ring::Basis;
using ring::Modulus;
using ring::Poly;

namespace {

std::vector<Word> negacyclic_product(const Modulus& prime, std::span<const Word> left,
                                     std::span<const Word> right) {
  std::vector<Word> terms = test::integer_product(prime, left, right);
  for (std::size_t i = 0; i < left.size(); ++i) terms[i] = prime.subtract(terms[i], terms[left.size() + i]);
  terms.resize(left.size());
  return terms;
}

Word value_at(const ring::SmallPoly& coefficients, Word point, const Modulus& prime) {
  Word value = 0;
  for (std::size_t i = coefficients.size(); i-- > 0;)
    value = prime.add(prime.multiply(value, point), coefficients[i]);
  return value;
}

}  // namespace

TEST_CASE("the negacyclic NTT multiplies as GMP does", "[long]") {
  test::Random random(1);
  for (const ring::RingShape& shape : ring::rings_for(65537)) {
    const Basis basis = rns::largest_primes(1, shape.prime_step)
                            .followed_by(Basis({rns::prime_from(0, shape.prime_step, {}).value()}));
    for (const test::Fill fill : test::kFills) {
      const Poly left = test::draw_poly(basis, shape.dimension, fill, random);
      const Poly right = test::draw_poly(basis, shape.dimension, fill, random);
      Poly expected(basis, shape.dimension);
      for (const Modulus& prime : basis)
        std::ranges::copy(negacyclic_product(prime, left.limb(prime), right.limb(prime)),
                          expected.limb(prime).begin());
      for (const kernels::Backend* backend : test::all_backends()) {
        CAPTURE(shape.dimension, backend->name, fill);
        CHECK(test::multiplies_to(ring::PowerOfTwoRing(shape.dimension, *backend), left, right, expected));
      }
    }
  }
}

TEST_CASE("the wide back ends multiply as GMP does, up to primes of 62 bits", "[long]") {
  test::Random random(3);
  for (const std::size_t dimension : {1024, 2048, 4096, 65536}) {
    const Basis basis = rns::odd_basis(rns::primes_near((Word{1} << 62) - 1, 2 * dimension, 1, ~Word{0}, 62));
    for (const test::Fill fill : test::kFills) {
      const Poly left = test::draw_poly(basis, dimension, fill, random);
      const Poly right = test::draw_poly(basis, dimension, fill, random);
      Poly expected(basis, dimension);
      std::ranges::copy(negacyclic_product(basis[0], left.limb(basis[0]), right.limb(basis[0])),
                        expected.limb(basis[0]).begin());
      for (const kernels::Backend* backend : test::wide_backends()) {
        CAPTURE(dimension, backend->name, fill);
        CHECK(test::multiplies_to(ring::PowerOfTwoRing(dimension, *backend), left, right, expected));
      }
    }
  }
}

TEST_CASE("a power-of-two ring's embeddings are the values at the odd roots") {
  const ring::PowerOfTwoRing ring(1024, kernels::kPortableBackend);
  test::Random random(2);
  ring::SmallPoly x(1024);
  for (std::int64_t& value : x) value = static_cast<std::int64_t>(random() % 3) - 1;
  const SecretVector<double> norms = ring.embedding_norms(x);
  for (std::size_t k = 0; k < x.size(); ++k) {
    ring::Complex value;
    for (std::size_t i = 0; i < x.size(); ++i)
      value += static_cast<double>(x[i]) * ring::unit_root((2 * k + 1) * i % 2048, 2048);
    REQUIRE(std::abs(norms[k] - std::norm(value)) < 1e-6);
  }
}

TEST_CASE("slots are the values at the stated roots, in the largest subring that splits", "[long]") {
  struct Case {
    std::size_t dimension;
    Word prime;
    std::size_t slots;
  };
  const Case given = GENERATE(Case{4096, 65537, 4096}, Case{131072, 65537, 32768}, Case{4096, 12289, 2048},
                              Case{2048, 18433, 1024}, Case{2048, 13313, 512}, Case{1024, 257, 128},
                              Case{1024, 5, 2}, Case{1024, 3, 1}, Case{1024, 2147483647, 1},
                              Case{1024, 1125899856249601, 128}, Case{8192, 1125899904679937, 8192});
  const ring::RingShape shape = ring::PowerOfTwoRing::shape_of(given.dimension);
  const Modulus prime(given.prime);
  REQUIRE(rns::is_prime(given.prime));
  REQUIRE(ring::slot_count(shape, given.prime) == given.slots);
  const Word psi = rns::root_of_unity(prime, 2 * given.slots);
  test::Random random(given.prime);

  for (const kernels::Backend* backend : test::all_backends()) {
    CAPTURE(given.dimension, given.prime, backend->name);
    const std::unique_ptr<ring::Slots> slots = ring::make_slots(shape, given.prime, *backend);
    ring::Slots::Values a;
    ring::Slots::Values b;
    ring::Slots::Values products;
    while (a.size() < given.slots)
      products.push_back(
          prime.multiply(a.emplace_back(random() % given.prime),
                         b.emplace_back(test::draw_residue(given.prime, test::Fill::extremes, random))));

    const ring::SmallPoly encoded = slots->encode(a);
    ring::SmallPoly in_subring;
    for (std::size_t i = 0; i < given.dimension; i += given.dimension / given.slots)
      in_subring.push_back(encoded[i]);
    for (const std::size_t j : {std::size_t{0}, given.slots / 7, given.slots / 3}) {
      Word point = psi;
      for (std::size_t step = 0; step < j; ++step) point = prime.power(point, 5);
      CHECK(value_at(in_subring, point, prime) == a[j]);
      CHECK(value_at(in_subring, prime.inverse(point), prime) == a[given.slots / 2 + j]);
    }

    const ring::SmallPoly other = slots->encode(b);
    const std::vector<Word> product =
        negacyclic_product(prime, std::vector<Word>(encoded.begin(), encoded.end()),
                           std::vector<Word>(other.begin(), other.end()));
    ring::SmallPoly plaintext(product.begin(), product.end());
    CHECK(slots->decode(plaintext).values == products);
    CHECK(slots->decode(plaintext).valid);
    plaintext[1] = 1;
    CHECK(slots->decode(plaintext).valid == (given.slots == given.dimension));
  }
}
