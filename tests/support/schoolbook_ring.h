#pragma once

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include "ring/ring.h"

namespace hetool::test {

/// Z[X] / Phi_m in the power basis, by plain evaluation and interpolation. Like a padded ring, its operands
/// are longer than its coefficients, and a product needs a reduction.
class SchoolbookRing final : public ring::Ring {
 public:
  explicit SchoolbookRing(std::size_t index)
      : Ring(shape_of(index), kernels::kPortableBackend), phi_(cyclotomic(index)) {}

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

  [[nodiscard]] std::size_t transform_length() const override { return 2 * shape().dimension; }

  /// The values at 0, 1, 2 and so on.
  [[nodiscard]] Buffer forward(const ring::Modulus& prime, Buffer limb,
                               kernels::Upcoming /*upcoming*/) const override {
    Buffer values(transform_length());
    for (Word point = 0; point < transform_length(); ++point) {
      Word value = 0;
      for (std::size_t i = shape().dimension; i-- > 0;)
        value = prime.add(prime.multiply(value, point), limb.words()[i]);
      values.words()[point] = value;
    }
    limb.wipe();
    return values;
  }

  /// By Newton's divided differences.
  [[nodiscard]] Buffer inverse(const ring::Modulus& prime, Buffer product,
                               kernels::Upcoming /*upcoming*/) const override {
    const std::span<Word> values = product.words();
    for (std::size_t gap = 1; gap < values.size(); ++gap) {
      const Word scale = prime.inverse(gap);
      for (std::size_t i = values.size(); i-- > gap;)
        values[i] =
            prime.multiply(prime.subtract(values[i] % prime.value, values[i - 1] % prime.value), scale);
    }
    for (std::size_t point = values.size() - 1; point-- > 0;)
      for (std::size_t i = point; i + 1 < values.size(); ++i)
        values[i] = prime.subtract(values[i] % prime.value, prime.multiply(values[i + 1], point));

    const mpz_class radix = prime.power(2, kernels::kPortableBackend.montgomery_bits);
    Buffer limb(shape().dimension);
    std::ranges::transform(remainder(std::vector<mpz_class>(values.begin(), values.end()), phi_),
                           limb.words().begin(),
                           [&](const mpz_class& term) { return rns::residue(term * radix, prime); });
    product.wipe();
    return limb;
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
