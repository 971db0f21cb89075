#include "rns/arithmetic.h"

#include "rns/primes.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/polys.h"

using namespace hetool;
using rns::Basis;
using rns::Poly;

namespace {

constexpr std::size_t kLength = 128;

/// Primes of every size that the kernels take, most of them of the largest.
Basis mixed_primes(std::size_t count) {
  Basis basis;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t bits = i % 4 == 1 ? 20 + i * 7 % 30 : 50;
    basis = basis.followed_by(Basis({rns::prime_below(Word{1} << bits, 2, basis).value()}));
  }
  return basis;
}

/// Whether |error| <= modulus (1/2 + 2^-15), as BaseConverter promises.
bool nearly_centred(const mpz_class& error, const mpz_class& modulus) {
  return abs(error) * 32768 <= modulus * 16385;
}

}  // namespace

TEST_CASE("base extension gives the centred value, alike on every back end") {
  const std::size_t count = GENERATE(1, 2, 5, 6, 11, 17, 70);
  const Basis all = mixed_primes(2 * count + 1);
  const Basis from = all.prefix(count);
  test::Random random(count);
  for (const test::Fill fill : test::kFills) {
    const Poly x = test::draw_poly(from, kLength, fill, random);
    const Poly reference = rns::Arithmetic(kernels::kPortableBackend, kLength).extend(x, from, all);
    const std::vector<mpz_class> before = test::to_integers(x);
    const std::vector<mpz_class> after = test::to_integers(reference);
    for (std::size_t i = 0; i < kLength; ++i) {
      REQUIRE(test::centred(after[i], from.product()) == before[i]);
      REQUIRE(nearly_centred(after[i], from.product()));
    }
    for (const kernels::Backend* backend : test::all_backends()) {
      CAPTURE(backend->name, count, fill);
      CHECK(test::same_residues(rns::Arithmetic(*backend, kLength).extend(x, from, all), reference));
    }
  }
}

TEST_CASE("rescaling rounds to nearest between any two bases, alike on every back end") {
  const Basis all = mixed_primes(32);
  const std::vector<std::pair<Basis, Basis>> cases{
      {all.prefix(2), all.prefix(1)},   {all.prefix(15), all.prefix(14)}, {all, all.prefix(15)},
      {all.prefix(9), all.slice(9, 9)}, {all.prefix(9), all.slice(4, 8)}, {all.prefix(3), all.prefix(5)}};
  const Word factor = GENERATE(1, 2, 65537);
  test::Random random(factor);
  for (const auto& bases : cases)
    for (const test::Fill fill : test::kFills) {
      const Basis& from = bases.first;
      const Basis& to = bases.second;
      const Poly x = test::draw_poly(from, kLength, fill, random);
      const Poly reference = rns::Arithmetic(kernels::kPortableBackend, kLength).rescaled(x, to, factor);
      const std::vector<mpz_class> before = test::to_integers(x);
      const std::vector<mpz_class> after = test::to_integers(reference);
      for (std::size_t i = 0; i < kLength; ++i) {
        const mpz_class error = after[i] * from.product() - before[i] * factor * to.product();
        REQUIRE(nearly_centred(test::centred(error, from.product() * to.product()), from.product()));
      }
      for (const kernels::Backend* backend : test::all_backends()) {
        CAPTURE(backend->name, from.size(), to.size(), fill);
        const rns::Arithmetic arithmetic(*backend, kLength);
        CHECK(test::same_residues(arithmetic.rescale(arithmetic.sum({&x}, from), to, factor), reference));
      }
    }
}

TEST_CASE("small signed polynomials and large factors are added exactly") {
  const Basis basis = mixed_primes(4);
  const mpz_class factor("-123456789012345678901234567890");
  test::Random random(1);
  rns::SmallPoly small(kLength);
  for (std::int64_t& value : small) value = static_cast<std::int64_t>(random()) >> 15;
  for (const kernels::Backend* backend : test::all_backends()) {
    const rns::Arithmetic arithmetic(*backend, kLength);
    const Poly x = test::draw_poly(basis, kLength, test::Fill::random, random);
    Poly total = arithmetic.scaled(x, 3, basis);
    arithmetic.add_small(total, small, factor);
    arithmetic.add_scaled(total, x, factor);
    const std::vector<mpz_class> before = test::to_integers(x);
    const std::vector<mpz_class> after = test::to_integers(total);
    for (std::size_t i = 0; i < kLength; ++i)
      REQUIRE(after[i] == test::centred((3 + factor) * before[i] + factor * small[i], basis.product()));
  }
}

TEST_CASE("an expansion gives the centred remainder on each prime, whichever way it is kept") {
  const std::size_t count = GENERATE(1, 2, 3, 4, 5);
  const Basis all = mixed_primes(12);
  const Basis from = all.slice(GENERATE(0, 1), count);
  const mpz_class factor("123456789012345678901234567891");
  test::Random random(count);
  for (const test::Fill fill : test::kFills) {
    const Poly x = test::draw_poly(from, kLength, fill, random);
    const std::vector<mpz_class> before = test::to_integers(x);
    std::vector<mpz_class> reference;
    for (const kernels::Backend* backend : test::all_backends()) {
      CAPTURE(backend->name, count, fill);
      const rns::Arithmetic arithmetic(*backend, kLength);
      Poly copy = arithmetic.sum({&x}, from);
      rns::Expansion expansion = arithmetic.expand(copy, from, all, factor);
      std::vector<Buffer> limbs;
      for (const rns::Modulus& prime : all) limbs.push_back(expansion.take(*backend, prime));
      const std::vector<mpz_class> after = test::to_integers({all, std::move(limbs)});
      for (std::size_t i = 0; i < kLength; ++i) {
        REQUIRE((after[i] - factor * before[i]) % from.product() == 0);
        REQUIRE(nearly_centred(after[i], from.product()));
      }
      if (reference.empty()) reference = after;
      CHECK(after == reference);
    }
  }
}

TEST_CASE("converting a sum gives what adding first does") {
  const std::size_t count = GENERATE(1, 6, 40);
  const Basis all = count < 40 ? mixed_primes(2 * count) : rns::largest_primes(2 * count, 2, {}, 24);
  const Basis from = all.prefix(count);
  const Basis to = all.without(from);
  test::Random random(count);
  for (const test::Fill fill : test::kFills)
    for (const kernels::Backend* backend : test::all_backends()) {
      CAPTURE(backend->name, count, fill);
      const rns::Arithmetic arithmetic(*backend, kLength);
      const Poly x = test::draw_poly(from, kLength, fill, random);
      const Poly y = test::draw_poly(from, kLength, fill, random);
      const Poly sum = arithmetic.sum({&x, &y}, from);
      CHECK(test::same_residues(arithmetic.extended_sum(x, y, to), arithmetic.extend(sum, from, all)));
      CHECK(test::same_residues(arithmetic.rescaled_sum(x, y, to), arithmetic.rescaled(sum, to)));
    }
}

TEST_CASE("a sum that drops primes between its terms rounds to nearest each time") {
  const Basis all = mixed_primes(5);
  const auto rounded = [](const mpz_class& value, Word divisor) -> mpz_class {
    return (value - test::centred(value, divisor)) / divisor;
  };
  test::Random random(1);
  for (const test::Fill fill : test::kFills)
    for (const kernels::Backend* backend : test::all_backends()) {
      CAPTURE(backend->name, fill);
      rns::WeightedSum sum(*backend, kLength);
      std::vector<Poly> terms(3);
      std::vector<mpz_class> expected(kLength);
      for (std::size_t dropped = 0; dropped < terms.size(); ++dropped) {
        const Basis basis = all.prefix(all.size() - dropped);
        const rns::Modulus& last = basis[basis.size() - 1];
        terms[dropped] = test::draw_poly(basis, kLength, fill, random);
        sum.add(terms[dropped], -3);
        sum.divide(last, basis.prefix(basis.size() - 1));
        const std::vector<mpz_class> values = test::to_integers(terms[dropped]);
        for (std::size_t i = 0; i < kLength; ++i)
          expected[i] = rounded(expected[i] - 3 * values[i], last.value);
      }
      for (mpz_class& value : expected) value = test::centred(value, all.prefix(2).product());
      CHECK(test::to_integers(sum.evaluate(all.prefix(2))) == expected);
    }
}

TEST_CASE("the prime search finds the largest suitable primes") {
  CHECK(rns::prime_below(Word{1} << 20, 2, {}).value().value == 1048573);
  CHECK_FALSE(rns::prime_below(Word{1} << 20, Word{1} << 24, {}));
  CHECK_FALSE(rns::is_prime(3215031751));
  const Basis first = rns::largest_primes(3, Word{65535} * 256);
  CHECK(first[0].value == 1125899856249601);
  CHECK(rns::largest_primes(2, Word{65535} * 256, first.prefix(1)) == first.slice(1, 2));
}
