#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "base/secret.h"

/// Complex transforms, for a ring's embeddings.
namespace hetool::ring {

using Complex = std::complex<double>;
using ComplexLine = SecretVector<Complex>;

/// The operator would branch on whether the product is a number.
[[nodiscard]] inline Complex complex_product(const Complex& a, const Complex& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

[[nodiscard]] Complex unit_root(std::size_t exponent, std::size_t order);

/// The discrete Fourier transform of one length, a power of two.
class FourierTransform {
 public:
  explicit FourierTransform(std::size_t size);
  void apply(ComplexLine& line) const;

 private:
  std::vector<Complex> roots_;
};

[[nodiscard]] SecretVector<double> squared_sizes(const ComplexLine& values);

/// The squared size of a polynomial at each primitive root of unity of any order above 2 (Bluestein 1970).
[[nodiscard]] SecretVector<double> norms_at_primitive_roots(std::span<const std::int64_t> coefficients,
                                                            std::size_t order);

}  // namespace hetool::ring
