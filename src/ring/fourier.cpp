#include "ring/fourier.h"

#include <numbers>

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
        const Complex product = line[first + half + i] * roots_[i * (size / half / 2)];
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

}  // namespace hetool::ring
