#include "long_division.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "support/catch.h"

using namespace hetool;
using ring::Reduction;
using Values = ring::Slots::Values;

namespace {

/// In the ring over the integers, and then modulo t. It has the length of a limb.
ring::SmallPoly plain_product(const ring::Ring& ring, const ring::SmallPoly& left,
                              const ring::SmallPoly& right, Word modulus) {
  const ring::Basis basis = rns::largest_primes(modulus == 2 ? 1 : 3, ring.shape().prime_step);
  ring::SmallPoly product;
  for (const mpz_class& value :
       test::to_integers(ring.multiply(ring.to_operand(left, basis), ring.to_operand(right, basis), basis)))
    product.push_back(static_cast<std::int64_t>(mpz_fdiv_ui(value.get_mpz_t(), modulus)));
  return product;
}

/// Products act slot by slot, in the ring and in its Montgomery sibling.
void check_products(const ring::RingShape& shape, Word modulus) {
  CAPTURE(shape.index, shape.reduction, modulus);
  test::Random random(shape.index);
  Values a;
  Values b;
  Values products;
  for (std::size_t left = ring::slot_count(shape, modulus); left > 0; --left)
    products.push_back(static_cast<Word>(DoubleWord{a.emplace_back(random() % modulus)} *
                                         b.emplace_back(random() % modulus) % modulus));
  const auto ring = ring::make_ring(shape, kernels::default_backend());
  for (const bool divided : {false, true}) {
    CAPTURE(divided);
    const auto slots = (divided ? ring::make_montgomery_slots : ring::make_slots)(shape, modulus,
                                                                                  kernels::default_backend());
    ring::SmallPoly product =
        plain_product(divided ? ring->montgomery() : *ring, slots->encode(a), slots->encode(b), modulus);
    const ring::Slots::Decoded decoded = slots->decode(product);
    REQUIRE(decoded.valid);
    REQUIRE(decoded.values == products);
    product.resize(shape.dimension);
    REQUIRE(slots->encode(products) == product);
  }
}

/// Of 2, by trial.
std::size_t order_modulo(std::size_t index) {
  std::size_t order = 1;
  for (std::size_t power = 2; power != 1; power = 2 * power % index) ++order;
  return order;
}

}  // namespace

TEST_CASE("any odd index has a bit in each factor of Phi_m modulo 2", "[long]") {
  std::vector<std::size_t> indices{3855, 4095, 9551, 10501, 32767, 65535};
  for (std::size_t index = 3; index < 300; index += 2) indices.push_back(index);
  for (const std::size_t index : indices) {
    const ring::RingShape shape = ring::shape_of(index, Reduction::montgomery);
    REQUIRE(ring::slot_count(shape, 2) * order_modulo(index) == shape.dimension);
    check_products(shape, 2);
  }
}

TEST_CASE("the valid plaintexts modulo 2 are just those that are their own squares") {
  const std::size_t index = GENERATE(7, 9, 15, 21);
  const ring::RingShape shape = ring::shape_of(index, Reduction::barrett);
  const auto slots = ring::make_slots(shape, 2, kernels::kPortableBackend);
  std::size_t valid = 0;
  for (Word bits = 0; bits >> shape.dimension == 0; ++bits) {
    ring::SmallPoly x(shape.dimension);
    std::vector<Word> square(2 * shape.dimension);
    for (std::size_t i = 0; i < x.size(); ++i)
      x[i] = static_cast<std::int64_t>(square[2 * i] = bits >> i & 1);
    const bool is_idempotent =
        std::ranges::equal(test::remainder_of(square, index, 2), x, std::cmp_equal<Word, std::int64_t>);
    REQUIRE(slots->decode(x).valid == is_idempotent);
    valid += is_idempotent ? 1 : 0;
  }
  CHECK(valid == std::size_t{1} << ring::slot_count(shape, 2));
}

TEST_CASE("bit slots keep the order that stored files depend on") {
  // Modulo 2, Phi_7 has two factors. The first slot is that where the trace X + X^2 + X^4 is 1.
  const auto slots = ring::make_slots(ring::shape_of(7, Reduction::sparse), 2, kernels::kPortableBackend);
  CHECK(slots->encode({1, 0}) == ring::SmallPoly{0, 1, 1, 0, 1, 0});
  CHECK(slots->encode({1, 1}) == ring::SmallPoly{1, 0, 0, 0, 0, 0});
}

TEST_CASE("any other ring and modulus have the constants as their one slot") {
  struct Case {
    std::size_t index;
    Reduction reduction;
    Word modulus;
  };
  const Case given =
      GENERATE(Case{2048, Reduction::negacyclic, 2}, Case{2048, Reduction::negacyclic, 1024},
               Case{2048, Reduction::negacyclic, 1025}, Case{3855, Reduction::tensor, 1024},
               Case{4369, Reduction::tensor, 65537}, Case{64, Reduction::sparse, 2},
               Case{210, Reduction::montgomery, 2}, Case{360, Reduction::montgomery, 6},
               Case{1155, Reduction::montgomery, 1024}, Case{1031, Reduction::montgomery, 1031},
               Case{4369, Reduction::montgomery, (Word{1} << 49) + 1});
  const ring::RingShape shape = ring::shape_of(given.index, given.reduction);
  REQUIRE(ring::slot_count(shape, given.modulus) == 1);
  check_products(shape, given.modulus);
  for (const auto make : {ring::make_slots, ring::make_montgomery_slots}) {
    const auto slots = make(shape, given.modulus, kernels::kPortableBackend);
    ring::SmallPoly plaintext = slots->encode({0});
    plaintext.back() = 1;
    CHECK_FALSE(slots->decode(plaintext).valid);
  }
}

TEST_CASE("a padded ring of a power of two keeps the slots of an odd prime") {
  const ring::RingShape shape = ring::shape_of(32, Reduction::barrett);
  CHECK(ring::slot_count(shape, 97) == 16);
  check_products(shape, 97);
}

TEST_CASE("Montgomery slots hold M times the plain encoding") {
  const std::size_t index = GENERATE(3, 45, 255, 1020, 4095);
  const Word modulus = GENERATE(2, 1000);
  const ring::RingShape shape = ring::shape_of(index, Reduction::montgomery);
  test::Random random(index);
  Values values(ring::slot_count(shape, modulus));
  for (Word& value : values) value = random() % modulus;
  values[0] = modulus - 1;
  const ring::SmallPoly plain = ring::make_slots(shape, modulus, kernels::kPortableBackend)->encode(values);
  const ring::SmallPoly scaled =
      ring::make_montgomery_slots(shape, modulus, kernels::kPortableBackend)->encode(values);
  CHECK(std::vector<Word>(scaled.begin(), scaled.end()) ==
        test::times_montgomery_factor(std::vector<Word>(plain.begin(), plain.end()), shape.prime_step / 2,
                                      index, modulus));
}
