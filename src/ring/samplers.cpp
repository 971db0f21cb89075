#include "ring/samplers.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "kernels/multiplier.h"

namespace hetool::ring {
namespace {

/// From this deviation on, a Gaussian's sum over the integers is the same for any centre, to 2^-64.
constexpr double kSmoothSigma = 1.52;
/// A table ends before 9.5 deviations, so from this spread on a sum of two stays within kGaussianReach.
constexpr double kLeastSpread = 4;

/// A value for flooding has Gaussian digits, just wide enough for their radix to leave no ripple.
constexpr std::size_t kFloodingDigits = 24;
constexpr int kFloodingRadix = 32;
constexpr double kFloodingDigitSigma = 49;
static_assert(kFloodingDigitSigma * kFloodingDigitSigma >=
              kSmoothSigma * kSmoothSigma * (1 + kFloodingRadix * kFloodingRadix));

SecretVector<Word> secret_words(std::size_t length, const SecretStream& stream) {
  SecretVector<Word> words(length);
  stream.fill(words);
  return words;
}

/// Entry k is 2^63 P(|x| > k), for as long as that is not zero.
std::vector<Word> tail_table(double sigma) {
  const auto reach = static_cast<std::size_t>(kGaussianReach * sigma);
  const auto density = [sigma](std::size_t k) {
    const long double ratio = static_cast<long double>(k) / sigma;
    return std::exp(-ratio * ratio / 2);
  };
  std::vector<long double> tails(reach + 1);
  for (std::size_t k = reach; k-- > 0;) tails[k] = tails[k + 1] + 2 * density(k + 1);
  std::vector<Word> table;
  for (const long double tail : tails)
    if (const auto entry = static_cast<Word>(0x1p63L * tail / (1 + tails[0])); entry != 0)
      table.push_back(entry);
  return table;
}

SmallPoly sample_by_table(std::size_t length, double sigma, const SecretStream& stream) {
  const std::vector<Word> table = tail_table(sigma);
  const SecretVector<Word> words = secret_words(length, stream);
  SecretVector<Word> sizes(divide_rounding_up(length, kernels::kBlockWords) * kernels::kBlockWords);
  for (std::size_t i = 0; i < length; ++i) sizes[i] = words[i] >> 1;
  kernels::default_backend().count_above(table, sizes);
  SmallPoly values(length);
  for (std::size_t i = 0; i < length; ++i) {
    const Word negative = 0 - (words[i] & 1);
    values[i] = static_cast<std::int64_t>((sizes[i] ^ negative) - negative);
  }
  return values;
}

/// A random word as a number below `count`.
Word scaled_below(Word word, Word count) { return static_cast<Word>((DoubleWord{word} * count) >> 64); }

SmallPoly sample_uniform(std::size_t length, std::int64_t lowest, std::int64_t highest,
                         const SecretStream& stream) {
  SmallPoly values;
  values.reserve(length);
  for (const Word word : secret_words(length, stream))
    values.push_back(lowest + static_cast<std::int64_t>(scaled_below(word, highest - lowest + 1)));
  return values;
}

/// Each position is taken with the probability of those still missing among those still left, so no address
/// depends on the secret.
SmallPoly sample_sparse(std::size_t length, std::size_t weight, const SecretStream& stream) {
  ensure(weight <= length, "a sparse secret has room for its weight");
  SmallPoly values;
  values.reserve(length);
  Word missing = weight;
  for (const Word word : secret_words(length, stream)) {
    const Word taken = kernels::below_mask(scaled_below(word & ~Word{1}, length - values.size()), missing);
    missing -= taken & 1;
    values.push_back(static_cast<std::int64_t>((2 * (word & 1) - 1) & taken));
  }
  return values;
}

}  // namespace

Poly expand_uniform(const Seed& seed, const Basis& basis, std::size_t length) {
  Poly out(basis, length);
  parallel_for(basis.size(), [&](std::size_t i) {
    const Word prime = basis[i].value;
    const Word mask = (Word{1} << basis[i].bits()) - 1;
    SeedExpander stream(seed, prime);
    for (std::span<Word> missing = out.limb(basis[i]); !missing.empty();) {
      stream.fill(missing);
      std::size_t kept = 0;
      for (const Word word : missing) {
        missing[kept] = word & mask;
        kept += (word & mask) < prime ? 1 : 0;
      }
      missing = missing.subspan(kept);
    }
  });
  return out;
}

SmallPoly sample_secret(const SecretDistribution& distribution, std::size_t length, double sigma,
                        const SecretStream& stream) {
  using Kind = SecretDistribution::Kind;
  if (distribution.kind == Kind::gaussian) return sample_gaussian(length, sigma, stream);
  if (distribution.kind == Kind::sparse) return sample_sparse(length, distribution.weight, stream);
  return distribution.kind == Kind::binary ? sample_uniform(length, 0, 1, stream)
                                           : sample_uniform(length, -1, 1, stream);
}

SmallPoly sample_gaussian(std::size_t length, double sigma, const SecretStream& stream) {
  ensure(sigma > 0 && sigma <= kMaxSigma, "sigma is within the sampler's range");
  const double spread = std::floor(std::sqrt(std::max(sigma / kSmoothSigma - 1, 0.0)));
  if (spread < kLeastSpread) return sample_by_table(length, sigma, stream);

  // In x + spread y, given the sum, y has the deviation sigma / (1 + spread^2). While that is smooth, the sum
  // is a discrete Gaussian, and the tables are shorter by the factor `spread`.
  const double narrow = sigma / std::sqrt(1 + spread * spread);
  SmallPoly values = sample_by_table(length, narrow, stream);
  const SmallPoly coarse = sample_by_table(length, narrow, stream);
  for (std::size_t i = 0; i < length; ++i) values[i] += static_cast<std::int64_t>(spread) * coarse[i];
  return values;
}

SecretVector<DoubleWord> sample_flooding(std::size_t length) {
  const SmallPoly digits = sample_by_table(length * kFloodingDigits, kFloodingDigitSigma, {});
  SecretVector<DoubleWord> values(length);
  for (std::size_t i = 0; i < length; ++i)
    for (const std::int64_t digit : std::span(digits).subspan(i * kFloodingDigits, kFloodingDigits))
      values[i] = values[i] * kFloodingRadix + static_cast<DoubleWord>(digit);
  return values;
}

double flooding_sigma() {
  double variance = 0;
  for (std::size_t digit = 0; digit < kFloodingDigits; ++digit)
    variance = variance * kFloodingRadix * kFloodingRadix + kFloodingDigitSigma * kFloodingDigitSigma;
  return std::sqrt(variance);
}

SmallPoly sample_error(const Ring& ring, double sigma, const SecretStream& stream) {
  return ring.reduce(sample_gaussian(ring.shape().error_terms, sigma, stream));
}

}  // namespace hetool::ring
