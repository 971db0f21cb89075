#pragma once

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include "ring/ring.h"

namespace hetool::test {

/// Z[X] / Phi_m in the power basis, with no transform at all. Like a padded ring, its operands are longer
/// than its coefficients, and a product needs a reduction.
class SchoolbookRing final : public ring::Ring {
 public:
  explicit SchoolbookRing(std::size_t index)
      : Ring(shape_of(index), kernels::default_backend()), phi_(cyclotomic(index)) {}

  /// Over the integers.
  template <typename Number>
  [[nodiscard]] std::vector<mpz_class> product(const std::vector<mpz_class>& left,
                                               const Number& right) const {
    std::vector<mpz_class> terms(2 * shape().dimension);
    for (std::size_t i = 0; i < shape().dimension; ++i)
      for (std::size_t j = 0; j < shape().dimension; ++j) terms[i + j] += left[i] * right[j];
    return remainder(terms, phi_);
  }

  [[nodiscard]] ring::SmallPoly reduce(ring::SmallPoly terms) const override {
    return remainder(terms, phi_);
  }

  [[nodiscard]] SecretVector<double> embedding_norms(const ring::SmallPoly& x) const override {
    SecretVector<double> norms;
    for (const Complex root : roots(shape().index)) {
      Complex value;
      for (std::size_t i = x.size(); i-- > 0;) value = value * root + static_cast<double>(x[i]);
      norms.push_back(std::norm(value));
    }
    return norms;
  }

 private:
  using Complex = std::complex<double>;
  using Integers = std::vector<long>;

  [[nodiscard]] Buffer forward(const ring::Modulus& /*prime*/, Buffer limb) const override {
    Buffer padded(2 * shape().dimension);
    std::ranges::fill(padded.words(), 0);
    std::ranges::copy(limb.words(), padded.words().begin());
    limb.wipe();
    return padded;
  }

  void multiply_and_invert(const ring::Modulus& prime, std::span<const kernels::OperandPair> pairs,
                           std::span<Word> out) const override {
    std::vector<DoubleWord> sums(2 * out.size());
    for (const kernels::OperandPair& pair : pairs)
      for (std::size_t k = 0; k < sums.size(); ++k)
        for (std::size_t i = 0; i <= k; ++i) sums[k] += DoubleWord{pair.left[i]} * pair.right[k - i];
    std::vector<mpz_class> terms;
    terms.reserve(sums.size());
    for (const DoubleWord sum : sums) terms.emplace_back(static_cast<Word>(sum % prime.value));
    std::ranges::transform(remainder(terms, phi_), out.begin(),
                           [&](const mpz_class& term) { return rns::residue(term, prime); });
  }

  /// Leaves the quotient's coefficients above the remainder's.
  template <typename Terms>
  static void divide(Terms& terms, const Integers& monic) {
    const std::size_t degree = monic.size() - 1;
    for (std::size_t top = terms.size(); top-- > degree;)
      for (std::size_t i = 0; i < degree; ++i) terms[top - degree + i] -= terms[top] * monic[i];
  }

  template <typename Terms>
  static Terms remainder(Terms terms, const Integers& monic) {
    divide(terms, monic);
    terms.resize(monic.size() - 1);
    return terms;
  }

  static Integers cyclotomic(std::size_t index) {
    Integers phi(index + 1);
    phi.front() = -1;
    phi.back() = 1;
    for (std::size_t divisor = 1; divisor < index; ++divisor) {
      if (index % divisor != 0) continue;
      const Integers factor = cyclotomic(divisor);
      divide(phi, factor);
      phi.erase(phi.begin(), phi.begin() + static_cast<long>(factor.size()) - 1);
    }
    return phi;
  }

  static std::vector<Complex> roots(std::size_t index) {
    std::vector<Complex> all;
    for (std::size_t unit = 1; unit < index; ++unit)
      if (std::gcd(unit, index) == 1)
        all.push_back(
            std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(unit) / static_cast<double>(index)));
    return all;
  }

  static ring::RingShape shape_of(std::size_t index) {
    const Integers phi = cyclotomic(index);
    ring::RingShape shape{.index = index,
                          .dimension = phi.size() - 1,
                          .prime_step = 2,
                          .error_terms = index % 2 == 0 ? index / 2 : index};
    // The largest coefficient of a Lagrange polynomial, Phi / (X - root) over its value at the root.
    for (const Complex root : roots(index)) {
      Complex coefficient;
      Complex at_root;
      double largest = 0;
      for (std::size_t i = shape.dimension; i > 0; --i) {
        coefficient = coefficient * root + static_cast<double>(phi[i]);
        at_root = at_root * root + coefficient;
        largest = std::max(largest, std::abs(coefficient));
      }
      shape.embedding_weight = std::max(shape.embedding_weight, largest / std::abs(at_root));
    }
    return shape;
  }

  Integers phi_;
};

}  // namespace hetool::test
