#include "ring/samplers.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "ring/fermat_ring.h"
#include "support/catch.h"

using namespace hetool;

namespace {

/// Seven standard deviations: a sound sampler fails less than once in 10^9 runs.
void check_frequency(std::size_t count, std::size_t trials, double probability) {
  const double expected = static_cast<double>(trials) * probability;
  CHECK(std::abs(static_cast<double>(count) - expected) < 7 * std::sqrt(expected));
}

std::map<std::int64_t, std::size_t> histogram(const ring::SmallPoly& values) {
  std::map<std::int64_t, std::size_t> counts;
  for (const std::int64_t value : values) ++counts[value];
  return counts;
}

}  // namespace

TEST_CASE("ternary and Gaussian values have their distributions") {
  constexpr std::size_t kTrials = 1 << 20;
  auto ternary = histogram(ring::sample_secret({}, kTrials, 3.2));
  CHECK(ternary.size() == 3);
  for (const std::int64_t value : {-1, 0, 1}) check_frequency(ternary[value], kTrials, 1.0 / 3);

  auto gaussian = histogram(ring::sample_gaussian(kTrials, 3.2));
  for (int value = -11; value <= 11; ++value)
    check_frequency(gaussian[value], kTrials,
                    std::exp(-value * value / (2 * 3.2 * 3.2)) / (3.2 * std::sqrt(2 * M_PI)));
}

TEST_CASE("wide Gaussian values have their distribution, with no ripple from being made of two") {
  constexpr std::size_t kTrials = 1 << 19;
  const double sigma = GENERATE(26.0, 128.0, ring::kMaxSigma);
  const auto counts = histogram(ring::sample_gaussian(kTrials, sigma));
  const auto width = static_cast<std::int64_t>(sigma / 4);
  const auto reach = 14 * width;
  // Bins by size, and bins by residue for every spread that the sampler might take.
  std::map<std::pair<std::int64_t, std::int64_t>, std::pair<std::size_t, double>> bins;
  for (std::int64_t value = -reach; value < reach; ++value) {
    const auto found = counts.find(value);
    const double ratio = static_cast<double>(value) / sigma;
    for (std::int64_t period = 1; period <= 20; ++period) {
      auto& [count, probability] =
          bins[{period, period == 1 ? (value + reach) / width : (value + reach) % period}];
      count += found == counts.end() ? 0 : found->second;
      probability += std::exp(-ratio * ratio / 2) / (sigma * std::sqrt(2 * M_PI));
    }
  }
  for (const auto& [key, bin] : bins) check_frequency(bin.first, kTrials, bin.second);
  CHECK(static_cast<double>(std::max(-counts.begin()->first, counts.rbegin()->first)) <=
        ring::kGaussianReach * sigma);
}

TEST_CASE("binary secrets are uniform, and sparse ones have their weight in any position") {
  auto binary = histogram(ring::sample_secret(SecretDistribution::parse("binary"), 1 << 16, 3.2));
  CHECK(binary.size() == 2);
  for (const std::int64_t value : {0, 1}) check_frequency(binary[value], 1 << 16, 0.5);

  constexpr std::size_t kTrials = 20000;
  std::map<std::pair<std::size_t, std::int64_t>, std::size_t> counts;
  std::size_t right_weights = 0;
  for (std::size_t trial = 0; trial < kTrials; ++trial) {
    const ring::SmallPoly secret = ring::sample_secret(SecretDistribution::parse("sparse:4"), 16, 3.2);
    right_weights += std::ranges::count(secret, 0) == 12 ? 1 : 0;
    for (std::size_t i = 0; i < secret.size(); ++i) ++counts[{i, secret[i]}];
  }
  CHECK(right_weights == kTrials);
  for (std::size_t i = 0; i < 16; ++i)
    for (const std::int64_t value : {-1, 1}) check_frequency(counts[{i, value}], kTrials, 0.125);
}

TEST_CASE("an error's embeddings have variance m sigma^2") {
  const ring::FermatRing ring(*ring::find_fermat_layout(65535), kernels::kPortableBackend);
  double total = 0;
  for (const double norm : ring.embedding_norms(ring::sample_error(ring, 3.2))) total += norm;
  CHECK(std::abs(total / 32768 / (65535 * 3.2 * 3.2) - 1) < 0.06);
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
