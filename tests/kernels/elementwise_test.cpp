#include "rns/primes.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/polys.h"

using namespace hetool;
using kernels::Modulus;

namespace {

constexpr std::size_t kLength = 2 * kernels::kBlockWords;

std::vector<Word> draw_array(Word modulus, test::Fill fill, test::Random& random) {
  std::vector<Word> values(kLength);
  for (Word& value : values) value = test::draw_residue(modulus, fill, random);
  return values;
}

std::vector<Word> reduce_all(const std::vector<mpz_class>& values, const Modulus& prime) {
  std::vector<Word> residues;
  residues.reserve(values.size());
  for (const mpz_class& value : values) residues.push_back(rns::residue(value, prime));
  return residues;
}

}  // namespace

TEST_CASE("plain and weighted sums match GMP") {
  const int bits = GENERATE(20, 31, 49, 50);
  const std::size_t count = GENERATE(1, 2, 4, 5, 6, 7, 12, 13, 100);
  const Modulus prime = rns::prime_below(Word{1} << bits, 2, {}).value();
  test::Random random(count);
  for (const kernels::Backend* backend : test::all_backends())
    for (const test::Fill fill : test::kFills) {
      CAPTURE(backend->name, bits, count, fill);
      std::vector<std::vector<Word>> arrays;
      std::vector<const Word*> plain;
      std::vector<kernels::WeightedArray> weighted;
      std::vector<mpz_class> plain_sum(kLength);
      std::vector<mpz_class> weighted_sum(kLength);
      for (std::size_t term = 0; term < count; ++term) {
        plain.push_back(arrays.emplace_back(draw_array(prime.value, fill, random)).data());
        // Weighted terms may come from a larger modulus; a weight near q / 2 is the largest once centred.
        const Word* wide = arrays.emplace_back(draw_array(Word{1} << 50, fill, random)).data();
        const Word weight = test::draw_residue(prime.value, test::kFills[count % 4], random);
        weighted.push_back({wide, backend->weight(prime, weight)});
        for (std::size_t i = 0; i < kLength; ++i) {
          plain_sum[i] += plain.back()[i];
          weighted_sum[i] += mpz_class(wide[i]) * weight;
        }
      }
      std::vector<Word> out(kLength);
      backend->add(prime, plain, out);
      CHECK(out == reduce_all(plain_sum, prime));
      backend->combine(prime, weighted, 0, out);
      CHECK(out == reduce_all(weighted_sum, prime));
      for (mpz_class& value : weighted_sum) value -= 1;
      backend->combine(prime, weighted, prime.value - 1, out);
      CHECK(out == reduce_all(weighted_sum, prime));
    }
}

TEST_CASE("thresholds are counted as a comparison does") {
  constexpr Word kLargest = ~Word{0} >> 1;
  test::Random random(1);
  const std::vector<Word> thresholds{kLargest, kLargest / 2, Word{1} << 32, 1, 1};
  std::vector<Word> values = draw_array(kLargest, test::Fill::random, random);
  for (std::size_t i = 0; i < thresholds.size(); ++i) {
    values[2 * i] = thresholds[i];
    values[2 * i + 1] = thresholds[i] - 1;
  }
  std::vector<Word> expected = values;
  for (Word& value : expected)
    value = std::ranges::count_if(thresholds, [&](Word threshold) { return threshold > value; });
  for (const kernels::Backend* backend : test::all_backends()) {
    std::vector<Word> counts = values;
    backend->count_above(thresholds, counts);
    CHECK(counts == expected);
  }
}

TEST_CASE("a modulus multiplies as a division does") {
  test::Random random(1);
  std::size_t wrong = 0;
  for (const Word value : {Word{3}, Word{65537}, Word{562949953421381}, Word{1125899906842597}})
    for (int trial = 0; trial < 100000; ++trial) {
      const Modulus prime(value);
      const Word a = test::draw_residue(value, test::kFills[trial % 4], random);
      // A product just off a multiple of the modulus is the hardest on the quotient.
      const Word b = trial % 100 == 0   ? prime.inverse(a)
                     : trial % 100 == 4 ? prime.negate(prime.inverse(a))
                                        : random() % value;
      wrong += prime.multiply(a, b) == DoubleWord{a} * b % value ? 0 : 1;
    }
  CHECK(wrong == 0);
}

TEST_CASE("a modulus inverts and knows its Montgomery constant") {
  const Modulus prime(1125899856249601);
  CHECK(prime.multiply(prime.inverse(123456789), 123456789) == 1);
  CHECK(prime.montgomery * prime.value + 1 == 0);
  CHECK_THROWS(Modulus((Word{1} << 62) + 135));
}
