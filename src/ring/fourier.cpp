#include "ring/fourier.h"

#include <bit>
#include <numbers>
#include <numeric>

#include "ring/bit_reversal.h"

namespace hetool::ring {

Complex unit_root(std::size_t exponent, std::size_t order) {
  return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(exponent) / static_cast<double>(order));
}

FourierTransform::FourierTransform(std::size_t size) : roots_(size / 2) {
  for (std::size_t k = 0; k < roots_.size(); ++k) roots_[k] = unit_root(k, size);
}

void FourierTransform::apply(ComplexLine& line) const {
  const std::size_t size = line.size();
  for (std::size_t i = 0; i < size; ++i)
    if (const std::size_t j = bit_reversed(i, size); i < j) std::swap(line[i], line[j]);
  for (std::size_t half = 1; half < size; half *= 2)
    for (std::size_t first = 0; first < size; first += 2 * half)
      for (std::size_t i = 0; i < half; ++i) {
        const Complex product = complex_product(line[first + half + i], roots_[i * (size / half / 2)]);
        line[first + half + i] = line[first + i] - product;
        line[first + i] += product;
      }
}

SecretVector<double> squared_sizes(const ComplexLine& values) {
  SecretVector<double> sizes;
  sizes.reserve(values.size());
  for (const Complex& value : values)
    sizes.push_back(value.real() * value.real() + value.imag() * value.imag());
  return sizes;
}

SecretVector<double> norms_at_primitive_roots(std::span<const std::int64_t> coefficients, std::size_t order) {
  // As 2 j k = j^2 + k^2 - (k - j)^2, the values are a convolution with a chirp, up to their phases.
  // Conjugate roots give the same size, so k need only go half way.
  const std::size_t last = order / 2;
  const std::size_t size = std::bit_ceil(coefficients.size() + last);
  const auto chirp = [order](std::size_t k) { return unit_root(k * k % (2 * order), 2 * order); };
  ComplexLine line(size);
  ComplexLine kernel(size);
  for (std::size_t k = 0; k <= last; ++k) kernel[k] = std::conj(chirp(k));
  for (std::size_t j = 0; j < coefficients.size(); ++j) {
    const Complex twist = chirp(j);
    line[j] = static_cast<double>(coefficients[j]) * twist;
    kernel[(size - j) % size] = std::conj(twist);
  }
  const FourierTransform transform(size);
  transform.apply(line);
  transform.apply(kernel);
  for (std::size_t i = 0; i < size; ++i)
    line[i] = complex_product(line[i], kernel[i] / static_cast<double>(size));
  transform.apply(line);

  // A second forward transform is the inverse with its indices negated.
  const SecretVector<double> sizes = squared_sizes(line);
  SecretVector<double> norms;
  for (std::size_t k = 1; k <= last; ++k)
    if (std::gcd(k, order) == 1) norms.insert(norms.end(), 2, sizes[size - k]);
  return norms;
}

}  // namespace hetool::ring
