#include "ring/samplers.h"

#include <cmath>

#include "base/parallel.h"

namespace hetool::ring {
namespace {

SecretVector<Word> secret_words(std::size_t length) {
  SecretVector<Word> words(length);
  fill_secret_random(words);
  return words;
}

/// Entry k is 2^63 P(|x| > k), for as long as that is not zero.
std::vector<Word> tail_table(double sigma) {
  const auto reach = static_cast<std::size_t>(12 * sigma);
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

SmallPoly sample_ternary(std::size_t length) {
  SmallPoly values;
  values.reserve(length);
  for (const Word word : secret_words(length))
    values.push_back(static_cast<std::int64_t>((DoubleWord{word} * 3) >> 64) - 1);
  return values;
}

SmallPoly sample_gaussian(std::size_t length, double sigma) {
  ensure(sigma > 0 && sigma <= kMaxSigma, "sigma is within the sampler's range");
  const std::vector<Word> table = tail_table(sigma);
  SmallPoly values;
  values.reserve(length);
  for (const Word word : secret_words(length)) {
    Word size = 0;
    for (const Word entry : table) size += ((word >> 1) - entry) >> 63;
    const Word negative = 0 - (word & 1);
    values.push_back(static_cast<std::int64_t>((size ^ negative) - negative));
  }
  return values;
}

SmallPoly sample_error(const Ring& ring, double sigma) {
  return ring.reduce(sample_gaussian(ring.shape().error_terms, sigma));
}

}  // namespace hetool::ring
