#include "ring/split/split_layout.h"

#include <algorithm>
#include <numeric>

#include "ring/cyclotomic.h"
#include "rns/primes.h"

namespace hetool::ring {
namespace {

/// The least r with `value` = 2^r `base` modulo the cofactor, or kOrderOfTwo if there is none.
std::size_t doublings(Word base, Word value, Word cofactor) {
  std::size_t count = 0;
  for (; count < kOrderOfTwo && base != value; ++count) base = 2 * base % cofactor;
  return count;
}

}  // namespace

SplitLayout::SplitLayout(std::size_t index)
    : cofactor(index / kLongPrime), short_primes(rns::prime_factors(cofactor)) {
  const std::size_t dimension = totient(cofactor) * (kLongPrime - 1) / kOrderOfTwo;
  short_axis = std::size_t{1} << kernels::short_axis_layers(std::countr_zero(dimension));
  long_axis = dimension / short_axis;
  // The dual of a period is the sum of 32 duals of roots of unity, each a product of (zeta^-u - 1) / p.
  const double weight =
      static_cast<double>(2 * kOrderOfTwo << short_primes.size()) / static_cast<double>(index);
  shape = {.index = index,
           .dimension = dimension,
           .prime_step = index * long_axis,
           .error_terms = cofactor * ((kLongPrime - 1) / kOrderOfTwo + kOrderOfTwo),
           .embedding_weight = weight,
           .reduction = Reduction::split};
  // g is the least unit that has the short axis for its order, modulo the powers of 2.
  for (Word generator = 1; short_powers.size() != short_axis; ++generator) {
    if (std::gcd(generator, cofactor) != 1) continue;
    short_powers = {1};
    Word power = generator;
    for (; doublings(1, power, cofactor) == kOrderOfTwo; power = power * generator % cofactor)
      short_powers.push_back(power);
    // With this e, a whole turn of the short axis is a power of 2 modulo both factors.
    skew = kLogOfTwo / short_axis * doublings(1, power, cofactor);
  }
}

const std::vector<std::uint32_t>& SplitLayout::long_powers() {
  static const std::vector<std::uint32_t> powers = [] {
    std::vector<std::uint32_t> all{1};
    while (all.size() < kLongPrime - 1)
      all.push_back(static_cast<std::uint32_t>(Word{3} * all.back() % kLongPrime));
    return all;
  }();
  return powers;
}

Word SplitLayout::exponent(std::size_t position) const {
  Word unit = long_powers()[long_logarithm(position)];
  while (unit % cofactor != short_residue(position)) unit += kLongPrime;
  return unit;
}

std::size_t SplitLayout::position(Word exponent) const {
  std::size_t i = 0;
  while (doublings(short_powers.at(i), exponent % cofactor, cofactor) == kOrderOfTwo) ++i;
  const auto logarithm =
      static_cast<Word>(std::ranges::find(long_powers(), exponent % kLongPrime) - long_powers().begin());
  const Word j = logarithm - skew * i - kLogOfTwo * doublings(short_powers[i], exponent % cofactor, cofactor);
  return j % long_axis * short_axis + i;
}

}  // namespace hetool::ring
