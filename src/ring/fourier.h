#pragma once

#include <complex>
#include <vector>

#include "base/secret.h"

/// Complex transforms, for a ring's embeddings.
namespace hetool::ring {

using Complex = std::complex<double>;
using ComplexLine = SecretVector<Complex>;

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

}  // namespace hetool::ring
