#include <numeric>

#include "long_division.h"
#include "ring/catalogue.h"
#include "ring/fourier.h"
#include "ring/padded/sparse_multiple.h"
#include "rns/primes.h"
#include "support/backends.h"
#include "support/catch.h"

using namespace hetool;
using ring::Basis;
using ring::Modulus;
using ring::Poly;
using ring::Reduction;

namespace {

constexpr std::array kPadded{Reduction::barrett, Reduction::sparse, Reduction::montgomery};

Poly copy_of(const ring::Ring& ring, const Poly& x) { return ring.arithmetic().sum({&x}, x.basis()); }

Poly as_poly(std::vector<Word> coefficients, const Basis& basis, const ring::RingShape& shape) {
  coefficients.resize(shape.length());
  Poly poly(basis, shape.length());
  std::ranges::copy(coefficients, poly.limb(basis[0]).begin());
  return poly;
}

Basis widest_prime(const ring::RingShape& shape, const kernels::Backend& backend) {
  return rns::largest_primes(1, shape.prime_step, {}, backend.prime_bits);
}

/// The factors have noise past the dimension, which products must ignore.
void check_against_long_division(std::size_t index, const Basis& basis, test::Fill fill,
                                 const std::vector<const kernels::Backend*>& backends) {
  const ring::RingShape shape = ring::shape_of(index, Reduction::barrett);
  const Modulus& prime = basis[0];
  test::Random random(index);
  const Poly left = test::draw_poly(basis, shape.length(), fill, random);
  const Poly right = test::draw_poly(basis, shape.length(), fill, random);
  const std::span<const Word> x = left.limb(prime).first(shape.dimension);
  const std::vector<Word> product = test::integer_product(prime, x, right.limb(prime).first(shape.dimension));
  const Poly expected = as_poly(test::remainder_of(product, index, prime.value), basis, shape);
  const Poly scaled =
      as_poly(test::times_montgomery_factor(x, shape.prime_step / 2, index, prime.value), basis, shape);

  for (const kernels::Backend* backend : backends)
    for (const Reduction reduction : kPadded) {
      CAPTURE(index, prime.value, fill, backend->name, reduction);
      if (reduction == Reduction::montgomery && shape.is_power_of_two()) continue;
      const auto ring = ring::make_ring(ring::shape_of(index, reduction), *backend);
      REQUIRE(test::multiplies_to(*ring, left, right, expected));
      if (reduction != Reduction::montgomery) continue;
      REQUIRE(test::multiplies_to(ring->montgomery(), scaled, right, expected));
      REQUIRE(test::same_residues(ring->to_montgomery(copy_of(*ring, left)), scaled));
    }
}

std::vector<ring::Complex> primitive_roots(std::size_t index) {
  std::vector<ring::Complex> roots;
  for (std::size_t k = 1; k < index; ++k)
    if (std::gcd(k, index) == 1) roots.push_back(ring::unit_root(k, index));
  return roots;
}

/// Each Lagrange polynomial by Horner's rule.
double largest_lagrange_coefficient(std::size_t index) {
  const test::Integers& phi = test::cyclotomic(index);
  double weight = 0;
  for (const ring::Complex root : primitive_roots(index)) {
    if (root.imag() < 0) break;
    ring::Complex coefficient;
    ring::Complex at_root;
    double largest = 0;
    for (std::size_t i = phi.size() - 1; i > 0; --i) {
      coefficient = coefficient * root + static_cast<double>(phi[i]);
      at_root = at_root * root + coefficient;
      largest = std::max(largest, std::norm(coefficient));
    }
    weight = std::max(weight, std::sqrt(largest) / std::abs(at_root));
  }
  return weight;
}

}  // namespace

TEST_CASE("each reduction equals long division by Phi_m, for every m up to 300", "[long]") {
  for (std::size_t index = 3; index <= 300; ++index) {
    const ring::RingShape shape = ring::shape_of(index, Reduction::barrett);
    check_against_long_division(index, widest_prime(shape, kernels::kPortableBackend), test::Fill::random,
                                kernels::supported_backends());
    check_against_long_division(index, widest_prime(shape, kernels::kScalarWideBackend), test::Fill::random,
                                {&kernels::kScalarWideBackend});
  }
}

TEST_CASE("reductions hold where the dimension meets the transform's length, and at the ends of lazy ranges",
          "[long]") {
  // Dimensions at and around 512 and 1024; primes, their powers and even indices; up to five primes.
  const std::size_t index =
      GENERATE(771, 521, 1021, 1031, 1285, 1155, 1369, 2048, 2187, 2310, 2570, 3072, 4095);
  const ring::RingShape shape = ring::shape_of(index, Reduction::sparse);
  for (const test::Fill fill : test::kFills) {
    check_against_long_division(index, widest_prime(shape, kernels::kPortableBackend), fill,
                                test::all_backends());
    check_against_long_division(index, widest_prime(shape, kernels::kScalarWideBackend), fill,
                                test::wide_backends());
  }
  check_against_long_division(index, Basis({rns::prime_from(0, shape.prime_step, {}).value()}),
                              test::Fill::random, test::all_backends());
}

TEST_CASE("on the papers' rings the reductions agree, and keep a product's value at a root of Phi_m",
          "[long]") {
  const std::size_t index = GENERATE(3855, 4369, 13107, 21845, 32767, 65535, 10501, 9551, 196611);
  const ring::RingShape shape = ring::shape_of(index, Reduction::montgomery);
  test::Random random(index);
  for (const kernels::Backend* backend :
       {&kernels::default_backend(), &kernels::wide_backend(kernels::default_backend())}) {
    CAPTURE(index, backend->name);
    const Basis basis = rns::largest_primes(1, shape.prime_step * index, {}, backend->prime_bits);
    const Modulus& prime = basis[0];
    const Poly left = test::draw_poly(basis, shape.length(), test::Fill::random, random);
    const Poly right = test::draw_poly(basis, shape.length(), test::Fill::random, random);
    const auto multiply = [&](const ring::Ring& ring) {
      return ring.multiply(ring.to_operand(copy_of(ring, left)), ring.to_operand(copy_of(ring, right)),
                           basis);
    };
    const Word root = rns::root_of_unity(prime, index);
    const auto at_root = [&](const Poly& x) {
      Word value = 0;
      for (std::size_t i = shape.dimension; i-- > 0;)
        value = prime.add(prime.multiply(value, root), x.limb(prime)[i]);
      return value;
    };

    const Poly expected = multiply(*ring::make_ring(ring::shape_of(index, Reduction::barrett), *backend));
    CHECK(at_root(expected) == prime.multiply(at_root(left), at_root(right)));
    CHECK(test::same_residues(multiply(*ring::make_ring(ring::shape_of(index, Reduction::sparse), *backend)),
                              expected));
    const auto ring = ring::make_ring(shape, *backend);
    CHECK(test::same_residues(ring->montgomery().to_montgomery(multiply(ring->montgomery())), expected));
  }
}

TEST_CASE("operands of a padded ring add up, and an empty sum is zero") {
  const ring::RingShape shape = ring::shape_of(1155, Reduction::montgomery);
  const Basis basis = rns::largest_primes(2, shape.prime_step);
  test::Random random(1);
  for (const kernels::Backend* backend : test::all_backends()) {
    const auto plain = ring::make_ring(shape, *backend);
    for (const ring::Ring* ring : {&std::as_const(*plain), &plain->montgomery()}) {
      const auto draw = [&] {
        return ring->to_operand(test::draw_poly(basis, shape.length(), test::Fill::random, random));
      };
      const ring::Operand a = draw();
      const ring::Operand b = draw();
      const ring::Operand sum = ring->add(a, b);
      const std::vector<Poly> results = ring->evaluate({{{&sum, &b}}, {{&a, &b}, {&b, &b}}, {}}, basis);
      CHECK(test::same_residues(results[0], results[1]));
      CHECK(test::same_residues(results[2], ring->arithmetic().zero(basis)));
    }
  }
}

TEST_CASE("slot counts and sparse multiples are those of Table 1 of Bajard et al. (2017)") {
  struct Row {
    std::size_t index, dimension, slots, inner_index, degree, weight, transform_length;
  };
  const Row row =
      GENERATE(Row{3855, 2048, 128, 15, 2056, 7, 1 << 12}, Row{4369, 4096, 256, 17, 4112, 17, 1 << 13},
               Row{13107, 8192, 512, 3, 8738, 3, 1 << 14}, Row{21845, 16384, 1024, 5, 17476, 5, 1 << 15},
               Row{32767, 27000, 1800, 7, 28086, 7, 1 << 16}, Row{65535, 32768, 2048, 15, 34952, 7, 1 << 16});
  const ring::RingShape shape = ring::shape_of(row.index, Reduction::sparse);
  CHECK(shape.dimension == row.dimension);
  CHECK(shape.prime_step == row.transform_length);
  CHECK(ring::slot_count(shape, 2) == row.slots);
  const ring::SparseMultiple multiple = ring::sparse_multiples(row.index).back();
  CHECK(multiple.inner_index == row.inner_index);
  CHECK(multiple.degree() == row.degree);
  CHECK(multiple.weight() == row.weight);
}

TEST_CASE("a padded ring reduces integers, embeds them, and knows the gain of 1 / M") {
  test::Random random(2);
  for (std::size_t index = 3; index <= 300; ++index) {
    CAPTURE(index);
    const ring::RingShape shape =
        ring::shape_of(index, std::has_single_bit(index) ? Reduction::barrett : Reduction::montgomery);
    const auto ring = ring::make_ring(shape, kernels::kPortableBackend);
    test::Integers terms(shape.error_terms);
    for (std::int64_t& term : terms) term = static_cast<std::int64_t>(random() % 2001) - 1000;
    ring::SmallPoly x = ring->reduce({terms.begin(), terms.end()});
    test::long_divide(terms, test::cyclotomic(index));
    REQUIRE(std::ranges::equal(x, std::span(terms).first(shape.dimension)));

    std::vector<double> expected;
    double gain = 0;
    for (const ring::Complex root : primitive_roots(index)) {
      ring::Complex value;
      for (std::size_t i = x.size(); i-- > 0;) value = value * root + static_cast<double>(x[i]);
      expected.push_back(std::norm(value));
      gain = std::max(gain, 1 / std::abs(1.0 + std::pow(root, static_cast<double>(shape.prime_step) / 2)));
    }
    x.resize(shape.length(), 7);
    SecretVector<double> norms = ring->embedding_norms(x);
    std::ranges::sort(expected);
    std::ranges::sort(norms);
    REQUIRE(
        std::ranges::equal(norms, expected, [](double a, double b) { return std::abs(a - b) < 1e-6 * b; }));
    REQUIRE(std::abs(ring::montgomery_gain(shape) / (shape.is_power_of_two() ? 1 : gain) - 1) < 1e-6);
  }
}

TEST_CASE("the embedding weight bounds the Lagrange polynomials, and closely", "[long]") {
  std::vector<std::size_t> indices{1155, 3855, 4095, 4369, 5005, 6006};
  for (std::size_t index = 3; index <= 300; ++index) indices.push_back(index);
  for (const std::size_t index : indices) {
    CAPTURE(index);
    const double ratio =
        ring::shape_of(index, Reduction::barrett).embedding_weight / largest_lagrange_coefficient(index);
    REQUIRE(ratio >= 1);
    REQUIRE(ratio < 1.01);
  }
}

TEST_CASE("a ring that does not exist is refused with the reason") {
  const auto says = [](std::size_t index, Reduction reduction, const std::string& words) {
    return ring::problem_with_ring(index, reduction).value_or("").find(words) != std::string::npos;
  };
  for (const std::size_t index : {0, 1, 2}) CHECK(says(index, Reduction::barrett, "at least 3"));
  CHECK(says(131101, Reduction::sparse, "dimension 131100, past the limit of 131072"));
  CHECK(says(~std::size_t{0}, Reduction::sparse, "past the limit"));
  CHECK(says(4369, Reduction::negacyclic, "power of two from 2048 to 262144"));
  CHECK(says(1024, Reduction::negacyclic, "power of two from 2048 to 262144"));
  CHECK(says(32767, Reduction::tensor, "3855, 4369"));
  CHECK(says(4096, Reduction::montgomery, "no inverse"));
  CHECK(ring::shape_of(4096, Reduction::negacyclic).dimension == 2048);
  CHECK(ring::shape_of(4369, Reduction::tensor).prime_step == ring::find_ring(4369, 2)->prime_step);
}
