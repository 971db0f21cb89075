#pragma once

#include <map>

#include "support/products.h"

/// Z[X] / Phi_m as it is done at school, to check the padded rings against.
namespace hetool::test {

using Integers = std::vector<std::int64_t>;

/// Leaves the quotient's coefficients above the remainder's.
inline void long_divide(Integers& terms, const Integers& monic) {
  const std::size_t degree = monic.size() - 1;
  for (std::size_t top = terms.size(); top-- > degree;)
    if (const std::int64_t multiple = terms[top]; multiple != 0)
      for (std::size_t i = 0; i < degree; ++i) terms[top - degree + i] -= multiple * monic[i];
}

/// X^m - 1, divided by the polynomials of the divisors of m.
inline const Integers& cyclotomic(std::size_t index) {
  static std::map<std::size_t, Integers> known;
  if (const auto found = known.find(index); found != known.end()) return found->second;
  Integers phi(index + 1);
  phi.front() = -1;
  phi.back() = 1;
  for (std::size_t divisor = index - 1; divisor > 0; --divisor) {
    if (index % divisor != 0) continue;
    const Integers& factor = cyclotomic(divisor);
    long_divide(phi, factor);
    phi.erase(phi.begin(), phi.begin() + std::ssize(factor) - 1);
  }
  return known[index] = phi;
}

/// Modulo Phi_m and any number below 2^62.
inline std::vector<Word> remainder_of(std::span<const Word> terms, std::size_t index, Word modulus) {
  const Integers& phi = cyclotomic(index);
  const std::size_t degree = phi.size() - 1;
  std::vector<SignedDoubleWord> sums(terms.begin(), terms.end());
  sums.resize(std::max(sums.size(), degree));
  for (std::size_t top = sums.size(); top-- > degree;)
    if (const auto multiple = static_cast<std::int64_t>(sums[top] % modulus); multiple != 0)
      for (std::size_t i = 0; i < degree; ++i) sums[top - degree + i] -= SignedDoubleWord{multiple} * phi[i];
  std::vector<Word> remainder(degree);
  for (std::size_t i = 0; i < degree; ++i)
    remainder[i] = static_cast<Word>((sums[i] % modulus + modulus) % modulus);
  return remainder;
}

/// x (X^half + 1), where X^m is 1.
inline std::vector<Word> times_montgomery_factor(std::span<const Word> x, std::size_t half, std::size_t index,
                                                 Word modulus) {
  std::vector<Word> terms(index);
  for (std::size_t i = 0; i < x.size(); ++i)
    for (const std::size_t power : {i, i + half}) terms[power % index] += x[i];
  for (Word& term : terms) term %= modulus;
  return remainder_of(terms, index, modulus);
}

}  // namespace hetool::test
