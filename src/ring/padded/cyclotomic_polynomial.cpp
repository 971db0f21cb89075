#include "ring/padded/cyclotomic_polynomial.h"

#include <algorithm>

#include "kernels/multiplier.h"
#include "ring/cyclotomic.h"
#include "rns/primes.h"

namespace hetool::ring {

CyclotomicPolynomial::CyclotomicPolynomial(std::size_t index)
    : index_(index), degree_(totient(index)), binomials_{{index, false}} {
  for (const Word prime : rns::prime_factors(index))
    for (std::size_t i = 0, known = binomials_.size(); i < known; ++i)
      binomials_.push_back({binomials_[i].degree / prime, !binomials_[i].divides});
}

void CyclotomicPolynomial::apply(Operation operation, std::span<Word> series, Word modulus) const {
  for (const auto [shift, divides] : binomials_) {
    if (divides == (operation == Operation::multiply))
      for (std::size_t i = shift; i < series.size(); ++i)
        series[i] = kernels::fold(series[i] + series[i - shift], modulus);
    else
      for (std::size_t i = series.size(); i-- > shift;)
        series[i] = kernels::fold(series[i] + modulus - series[i - shift], modulus);
  }
}

std::vector<std::int64_t> CyclotomicPolynomial::applied_to_one(Operation operation, std::size_t terms) const {
  std::vector<Word> series{1};
  series.resize(terms);
  apply(operation, series, kNoModulus);
  return {series.begin(), series.end()};
}

std::vector<std::int64_t> CyclotomicPolynomial::coefficients() const {
  return applied_to_one(Operation::multiply, degree_ + 1);
}

std::vector<std::int64_t> CyclotomicPolynomial::reciprocal(std::size_t terms) const {
  return applied_to_one(Operation::divide, terms);
}

SecretVector<Word> CyclotomicPolynomial::remainder(SecretVector<Word> terms, Word modulus) const {
  terms.resize(std::max(terms.size(), degree_));
  // Phi_m reads the same from either end, so the quotient is a power series in the top terms, downward.
  SecretVector<Word> multiple(terms.rbegin(), terms.rend() - static_cast<std::ptrdiff_t>(degree_));
  apply(Operation::divide, multiple, modulus);
  std::ranges::reverse(multiple);
  multiple.resize(degree_);
  apply(Operation::multiply, multiple, modulus);
  terms.resize(degree_);
  for (std::size_t i = 0; i < degree_; ++i)
    terms[i] = kernels::fold(terms[i] + modulus - multiple[i], modulus);
  return terms;
}

}  // namespace hetool::ring
