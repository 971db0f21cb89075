#include "ring/samplers.h"

#include <algorithm>
#include <cmath>

#include "ring/catalogue.h"
#include "support/secret_source.h"
#include "support/statistics.h"

using namespace hetool;

namespace {

constexpr std::size_t kSamples = 1 << 18;

/// By Poisson's formula the sum over the integers is the integral, times a theta series that is all but 1.
long double gaussian_probability(long value, long double sigma) {
  constexpr long double kPi = std::numbers::pi_v<long double>;
  const long double total = sigma * std::sqrt(2 * kPi) * (1 + 2 * std::exp(-2 * kPi * kPi * sigma * sigma));
  return std::exp(-std::pow(value / sigma, 2) / 2) / total;
}

long gaussian_reach(double sigma) { return static_cast<long>(ring::kGaussianReach * sigma); }

/// Against the discrete Gaussian, with the values sorted into bins by `bin_of`.
void check_gaussian(const ring::SmallPoly& values, double sigma, const std::function<long(long)>& bin_of) {
  test::Histogram histogram;
  for (long value = -gaussian_reach(sigma); value <= gaussian_reach(sigma); ++value)
    histogram.expect(bin_of(value), static_cast<double>(gaussian_probability(value, sigma)));
  for (const std::int64_t value : values) histogram.observe(bin_of(value));
  histogram.check();
}

std::vector<double> in_deviations(const auto& values, double sigma) {
  std::vector<double> scaled;
  scaled.reserve(values.size());
  for (const auto value : values)
    scaled.push_back(static_cast<double>(static_cast<SignedDoubleWord>(value)) / sigma);
  return scaled;
}

}  // namespace

TEST_CASE("ternary and binary secrets are uniform, and so is each run of four coefficients") {
  const test::SecretSource source(1);
  const bool is_binary = GENERATE(false, true);
  const long radix = is_binary ? 2 : 3;
  const ring::SmallPoly secret =
      ring::sample_secret(SecretDistribution::parse(is_binary ? "binary" : "ternary"), kSamples, 3.2);
  const auto digit = [&](std::size_t i) { return secret[i] + radix - 2; };
  test::check_uniform(kSamples, radix, digit);
  test::check_uniform(kSamples / 4, radix * radix * radix * radix, [&](std::size_t run) {
    long number = 0;
    for (std::size_t i = 4 * run; i < 4 * run + 4; ++i) number = number * radix + digit(i);
    return number;
  });
}

TEST_CASE("every sparse secret of a weight is as likely as any other, and none has another weight") {
  const test::SecretSource source(2);
  constexpr std::size_t kLength = 7;
  const auto number_of = [](const auto& coefficients) {
    long number = 0;
    for (const std::int64_t coefficient : coefficients) number = 3 * number + coefficient + 1;
    return number;
  };
  // There are 35 ways to place three, each with 8 signs.
  test::Histogram histogram;
  for (long number = 0; number < 2187; ++number) {
    int weight = 0;
    for (long rest = number, i = 0; i < long{kLength}; ++i, rest /= 3) weight += rest % 3 != 1 ? 1 : 0;
    if (weight == 3) histogram.expect(number, 1.0 / (35 * 8));
  }
  const SecretDistribution three = SecretDistribution::parse("sparse:3");
  for (int trial = 0; trial < 50000; ++trial)
    histogram.observe(number_of(ring::sample_secret(three, kLength, 3.2)));
  histogram.check();

  std::vector<std::size_t> positions;
  for (int trial = 0; trial < 100; ++trial) {
    const ring::SmallPoly secret = ring::sample_secret(SecretDistribution::parse("sparse:64"), 4096, 3.2);
    for (std::size_t i = 0; i < secret.size(); ++i)
      if (secret[i] != 0) positions.push_back(i);
    REQUIRE(std::ranges::count(secret, 0) == 4096 - 64);
  }
  test::check_uniform(positions.size(), 64, [&](std::size_t i) { return positions[i] / 64; });
}

TEST_CASE("Gaussian values have their distribution, with no ripple where they are made of two", "[long]") {
  const test::SecretSource source(3);
  // From 25.84 on, they are made of two.
  const double sigma = GENERATE(1.0, 3.2, 8.0, 25.8, 25.9, 90.51, ring::kMaxSigma);
  CAPTURE(sigma);
  const ring::SmallPoly values = ring::sample_gaussian(kSamples, sigma);
  check_gaussian(values, sigma, std::identity());
  test::check_normal_moments(in_deviations(values, sigma));
  // The periods are the spreads that these deviations take, and a faint ripple adds up over one.
  for (const long period : {4, 7, 18})
    check_gaussian(values, sigma, [period](long value) { return (value % period + period) % period; });
}

TEST_CASE("a Gaussian secret is drawn as an error is, and anew each time") {
  const test::SecretSource source(4);
  const SecretDistribution gaussian = SecretDistribution::parse("gaussian");
  const ring::SmallPoly first = ring::sample_secret(gaussian, kSamples, 3.2);
  const ring::SmallPoly second = ring::sample_secret(gaussian, kSamples, 3.2);
  check_gaussian(first, 3.2, std::identity());
  test::check_mean(kSamples, 0, std::pow(3.2, 4),
                   [&](std::size_t i) { return static_cast<double>(first[i] * second[i]); });
}

TEST_CASE("a Gaussian's tails are right as far as 2^-63, where no sample would reach") {
  const double sigma = GENERATE(1.0, 3.2, 25.8);
  CAPTURE(sigma);
  // A word's low bit is the sign. The rest, as a fraction, gives a size above k if it is below P(|x| > k).
  const auto drawn_from = [sigma](long double fraction, Word sign) {
    const test::SecretSource source([=] { return static_cast<Word>(fraction) << 1 | sign; });
    return ring::sample_gaussian(1, sigma)[0];
  };
  long double tail = 0;
  for (long size = 20 * gaussian_reach(sigma) / 12; size > 0; --size) {
    tail += 0x1p64L * gaussian_probability(size, sigma);
    CAPTURE(size);
    const long double slack = 1 + tail * 1e-13L;
    CHECK(drawn_from(tail + slack, 0) < size);
    if (tail >= slack) CHECK(drawn_from(tail - slack, 1) <= -size);
  }
}

TEST_CASE("the largest values that can be drawn are within their stated reach") {
  const test::SecretSource source([] { return Word{0}; });
  for (int step = 0; step <= 64; ++step) {
    const double sigma = std::pow(ring::kMaxSigma, step / 64.0);
    const std::int64_t largest = ring::sample_gaussian(1, sigma)[0];
    CHECK((static_cast<double>(largest) >= 8 * sigma && largest <= gaussian_reach(sigma)));
  }
  const double largest = static_cast<double>(ring::sample_flooding(1)[0]) / ring::flooding_sigma();
  CHECK((largest > 9 && largest <= 9.4));
}

TEST_CASE("values for flooding are Gaussian, and uniform in all their lower bits") {
  const test::SecretSource source(5);
  const SecretVector<DoubleWord> values = ring::sample_flooding(1 << 15);
  test::check_normal(in_deviations(values, ring::flooding_sigma()));
  for (int bit = 0; bit <= 112; bit += 4) {
    CAPTURE(bit);
    test::check_uniform(values.size(), 256, [&](std::size_t i) { return values[i] >> bit & 255; });
  }
}

TEST_CASE("an error is spherical in the canonical embedding of every kind of ring") {
  const test::SecretSource source(6);
  using ring::Reduction;
  const ring::RingShape shape =
      GENERATE(ring::shape_of(2048, Reduction::negacyclic), ring::shape_of(3855, Reduction::tensor),
               ring::shape_of(1155, Reduction::sparse));
  CAPTURE(shape.index);
  const std::unique_ptr<ring::Ring> ring = ring::make_ring(shape, kernels::kPortableBackend);
  constexpr std::size_t kErrors = 64;
  // The squared size of each embedding is exponential, with the mean sigma^2 for each term.
  const double mean = static_cast<double>(shape.error_terms) * 3.2 * 3.2;
  std::vector<double> totals(shape.dimension);
  std::vector<double> sizes;
  for (std::size_t error = 0; error < kErrors; ++error) {
    SecretVector<double> norms = ring->embedding_norms(ring::sample_error(*ring, 3.2));
    for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += norms.at(i) / mean;
    // Conjugates have the same size.
    std::ranges::sort(norms);
    for (std::size_t i = 0; i < norms.size(); i += 2) sizes.push_back(norms[i] / mean);
  }
  test::check_uniform(sizes.size(), 64, [&](std::size_t i) { return 64 * std::exp(-sizes[i]); });
  const auto [least, most] = std::ranges::minmax(totals);
  CHECK((least > 0.4 * kErrors && most < 2 * kErrors));
}

TEST_CASE("a seed's residues are uniform, and independent of their neighbours and of other primes'") {
  // One prime is just above a power of two, where half of all words are skipped, and one just below.
  const ring::Basis basis({ring::Modulus(1179649), ring::Modulus((Word{1} << 61) - 1)});
  const ring::Poly poly = ring::expand_uniform(Seed{7}, basis, kSamples);
  const auto sixteenth = [&](std::size_t limb, std::size_t i) {
    return DoubleWord{poly.limb(basis[limb])[i]} * 16 / basis[limb].value;
  };
  for (std::size_t limb = 0; limb < basis.size(); ++limb) {
    test::check_uniform(kSamples / 2, 256, [&](std::size_t i) {
      return 16 * sixteenth(limb, 2 * i) + sixteenth(limb, 2 * i + 1);
    });
    test::check_uniform(kSamples, 256, [&](std::size_t i) { return poly.limb(basis[limb])[i] % 256; });
  }
  test::check_uniform(kSamples, 256, [&](std::size_t i) { return 16 * sixteenth(0, i) + sixteenth(1, i); });
}

TEST_CASE("a seed expands by rejection, each prime from its own stream") {
  const Seed seed{1, 2, 3};
  const ring::Modulus prime(786433);
  const ring::Poly poly = ring::expand_uniform(seed, ring::Basis({ring::Modulus(1048573), prime}), 256);
  std::vector<Word> stream(1024);
  SeedExpander(seed, prime.value).fill(stream);
  std::vector<Word> expected;
  for (const Word word : stream)
    if (word % (1 << 20) < prime.value && expected.size() < 256) expected.push_back(word % (1 << 20));
  CHECK(std::ranges::equal(poly.limb(prime), expected));
}
