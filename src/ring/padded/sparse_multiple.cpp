#include "ring/padded/sparse_multiple.h"

#include <algorithm>

#include "ring/cyclotomic.h"
#include "ring/padded/cyclotomic_polynomial.h"
#include "rns/primes.h"

namespace hetool::ring {

std::size_t SparseMultiple::weight() const {
  return coefficients.size() - static_cast<std::size_t>(std::ranges::count(coefficients, 0));
}

std::vector<SparseMultiple> sparse_multiples(std::size_t index) {
  const std::size_t dimension = totient(index);
  std::vector<SparseMultiple> multiples{{1, index, {-1, 1}}};
  std::size_t odd_primes = 0;
  for (const Word prime : rns::prime_factors(index)) {
    const std::size_t inner = multiples.back().inner_index * prime;
    multiples.push_back({inner, index / inner, CyclotomicPolynomial(inner).coefficients()});
    odd_primes += prime % 2;
    if (multiples.back().degree() <= dimension + dimension / 8 || odd_primes == 2) break;
  }
  return multiples;
}

}  // namespace hetool::ring
