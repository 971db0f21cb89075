#include "ring/split/split_ring.h"

#include <complex>
#include <numbers>

#include "ring/automorphism.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/products.h"

using namespace hetool;

namespace {

/// An element's values at all the ring's roots modulo a prime, by one product in GMP. They determine it.
class Embedder {
 public:
  Embedder(const ring::SplitLayout& layout, const ring::Modulus& prime)
      : layout_(layout), prime_(prime), periods_(2 * layout.shape.dimension) {
    const Word root = rns::root_of_unity(prime, layout.shape.index);
    for (std::size_t at = 0; at < layout.shape.dimension; ++at) {
      Word power = prime.power(root, layout.exponent(at));
      for (std::size_t r = 0; r < ring::kOrderOfTwo; ++r, power = prime.multiply(power, power))
        periods_[spaced(at)] = prime.add(periods_[spaced(at)], power);
    }
  }

  [[nodiscard]] std::vector<Word> operator()(std::span<const Word> x) const {
    std::vector<Word> reversed(periods_.size());
    for (std::size_t at = 0; at < x.size(); ++at) reversed[spaced(layout_.negated(at))] = x[at];
    const std::vector<Word> terms = test::integer_product(prime_, reversed, periods_);
    std::vector<Word> values(x.size());
    const std::size_t axis = layout_.short_axis;
    for (std::size_t at = 0; at < terms.size(); ++at) {
      Word& value = values[at / (2 * axis) % layout_.long_axis * axis + at % axis];
      value = prime_.add(value, terms[at]);
    }
    return values;
  }

 private:
  /// With room for sums along the short axis.
  [[nodiscard]] std::size_t spaced(std::size_t at) const { return 2 * at - at % layout_.short_axis; }

  const ring::SplitLayout& layout_;
  ring::Modulus prime_;
  std::vector<Word> periods_;
};

/// The trace of one period times the conjugate of another, from Ramanujan's sums.
std::int64_t gram_entry(const ring::SplitLayout& layout, Word left, Word right) {
  std::vector<Word> primes = layout.short_primes;
  primes.push_back(ring::kLongPrime);
  std::int64_t total = 0;
  for (std::size_t r = 0; r < ring::kOrderOfTwo; ++r, right = 2 * right % layout.shape.index) {
    std::int64_t term = 1;
    for (const Word prime : primes)
      term *= left % prime == right % prime ? static_cast<std::int64_t>(prime) - 1 : -1;
    total += term;
  }
  return total;
}

}  // namespace

TEST_CASE("the split rings have the axes and generators that the format states") {
  // The cofactor, the two axes, g and e.
  const std::vector<std::array<std::size_t, 5>> expected{{3, 1, 4096, 1, 0},       {5, 1, 8192, 1, 0},
                                                         {15, 2, 8192, 7, 55296},  {17, 2, 16384, 3, 193536},
                                                         {51, 4, 16384, 5, 82944}, {85, 8, 16384, 3, 27648}};
  REQUIRE(ring::split_rings().size() == expected.size());
  for (const auto& [cofactor, short_axis, long_axis, generator, skew] : expected) {
    const ring::SplitLayout layout(cofactor * ring::kLongPrime);
    CHECK(std::array{layout.short_axis, layout.long_axis, layout.short_powers[1 % short_axis], layout.skew} ==
          std::array{short_axis, long_axis, generator, skew});
    CHECK(ring::slot_count(layout.shape, 2) == short_axis * long_axis);
    test::Random random(1);
    for (int trial = 0; trial < 20; ++trial) {
      const std::size_t x = random() % layout.shape.dimension;
      const std::size_t y = random() % layout.shape.dimension;
      CHECK(layout.position((layout.exponent(x) * layout.exponent(y) << trial % 8) % layout.shape.index) ==
            layout.sum(x, y));
    }
  }
}

TEST_CASE("the transform of a split ring multiplies as GMP does", "[long]") {
  test::Random random(1);
  for (const ring::RingShape& shape : ring::split_rings()) {
    const ring::SplitLayout layout(shape.index);
    ring::Basis basis = rns::largest_primes(1, shape.prime_step);
    if (shape.dimension <= 16384)
      basis = basis.followed_by(ring::Basis({rns::prime_from(0, shape.prime_step, {}).value()}));
    std::vector<std::unique_ptr<ring::Ring>> rings;
    for (const kernels::Backend* backend : test::all_backends())
      rings.push_back(ring::make_ring(shape, *backend));
    for (const test::Fill fill : test::kFills) {
      CAPTURE(shape.index, fill);
      const ring::Poly left = test::draw_poly(basis, shape.dimension, fill, random);
      const ring::Poly right = test::draw_poly(basis, shape.dimension, fill, random);
      const ring::Poly product = rings[0]->multiply(rings[0]->copy_to_operand(left, basis),
                                                    rings[0]->copy_to_operand(right, basis), basis);
      for (const ring::Modulus& prime : basis) {
        const Embedder embed(layout, prime);
        std::vector<Word> expected = embed(left.limb(prime));
        std::ranges::transform(expected, embed(right.limb(prime)), expected.begin(),
                               [&](Word a, Word b) { return prime.multiply(a, b); });
        CHECK(embed(product.limb(prime)) == expected);
      }
      for (const std::unique_ptr<ring::Ring>& ring : rings) {
        CAPTURE(ring->arithmetic().backend().name);
        CHECK(test::multiplies_to(*ring, left, right, product));
      }
    }
  }
}

TEST_CASE("every coefficient of a split ring is a slot, and a shift moves slots and operands alike") {
  test::Random random(2);
  const ring::RingShape& shape = ring::split_rings()[GENERATE(0, 2, 4)];
  const std::size_t n = shape.dimension;
  const std::unique_ptr<ring::Ring> ring = ring::make_ring(shape, kernels::default_backend());
  const std::unique_ptr<ring::Slots> slots = ring::make_slots(shape, 2, kernels::default_backend());
  const ring::Basis basis = rns::largest_primes(1, shape.prime_step);
  const std::size_t shift = 37 * kernels::kBlockWords;
  ring::Slots::Values a(n);
  ring::Slots::Values b(n);
  for (ring::Slots::Values* values : {&a, &b})
    for (Word& bit : *values) bit = random() % 2;

  const ring::Poly x = ring->arithmetic().residues(slots->encode(a), basis);
  const ring::Operand left = ring->copy_to_operand(x, basis);
  const ring::Operand right = ring->to_operand(slots->encode(b), basis);
  const ring::Poly product = std::move(ring->evaluate({{{&left, &right, shift}}}, basis)[0]);
  const ring::Automorphism automorphism(shape, ring::shifting_exponent(shape, shift));
  CHECK(test::same_residues(product, ring->multiply(ring->to_operand(automorphism.apply(x)), right, basis)));

  ring::SmallPoly parities;
  for (const mpz_class& value : test::to_integers(product)) parities.push_back(mpz_odd_p(value.get_mpz_t()));
  for (std::size_t slot = 0; slot < n; ++slot) b[slot] &= a[(slot + shift) % n];
  CHECK(slots->decode(parities).values == b);
}

TEST_CASE("an error's covariance is m times the inverse of the Gram matrix, so it is spherical", "[long]") {
  const ring::SplitLayout layout(GENERATE(3, 5, 15) * ring::kLongPrime);
  const ring::SplitRing ring(layout.shape.index, kernels::kPortableBackend);
  // Its map from the terms is linear. A few terms reach the first coefficient, and blocks of all find them.
  std::vector<std::int64_t> covariance(layout.shape.dimension);
  const auto image = [&](std::size_t first, std::size_t last) {
    ring::SmallPoly terms(layout.shape.error_terms);
    for (std::size_t term = first; term < last; ++term)
      terms[term] = static_cast<std::int64_t>(last - first == 1 ? 1 : term * term + 1);
    return ring.reduce(terms);
  };
  for (std::size_t block = 0; block < layout.shape.error_terms; block += 32) {
    if (image(block, block + 32)[0] == 0) continue;
    for (std::size_t term = block; term < block + 32; ++term) {
      const ring::SmallPoly x = image(term, term + 1);
      for (std::size_t at = 0; at < x.size(); ++at) covariance[at] += x[0] * x[at];
    }
  }
  for (const std::size_t column : {0, 1, 2, 2048, 2049, 4095}) {
    std::int64_t entry = 0;
    for (std::size_t at = 0; at < covariance.size(); ++at)
      entry += covariance[at] * gram_entry(layout, layout.exponent(at), layout.exponent(column));
    CHECK(entry == (column == 0 ? static_cast<std::int64_t>(layout.shape.index) : 0));
  }
}

TEST_CASE("the embeddings of a split ring keep to what its shape says of them", "[long]") {
  for (const ring::RingShape& shape : ring::split_rings()) {
    CAPTURE(shape.index);
    const ring::SplitLayout layout(shape.index);
    // Independent coefficients give an embedding these variances, along its two axes together and apart.
    double total = 0;
    std::complex<double> squares;
    std::vector<double> norms;
    for (std::size_t at = 0; at < shape.dimension; ++at) {
      std::complex<double> period;
      for (Word u = layout.exponent(at), r = 0; r < ring::kOrderOfTwo; ++r, u = 2 * u % shape.index)
        period +=
            std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(u) / static_cast<double>(shape.index));
      total += norms.emplace_back(std::norm(period));
      squares += period * period;
    }
    CHECK(total + std::abs(squares) <= shape.spread() * (1 + 1e-9));
    CHECK(total + std::abs(squares) > 0.99 * shape.spread());

    ring::SmallPoly one_period(shape.dimension);
    one_period[5] = 1;
    SecretVector<double> found =
        ring::SplitRing(shape.index, kernels::kPortableBackend).embedding_norms(one_period);
    std::ranges::sort(found);
    std::ranges::sort(norms);
    CHECK(std::ranges::equal(found, norms, [](double a, double b) { return std::abs(a - b) < 1e-6; }));
  }
}
