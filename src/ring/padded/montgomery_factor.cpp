#include "ring/padded/montgomery_factor.h"

#include <cmath>
#include <numbers>

#include "base/error.h"
#include "kernels/multiplier.h"
#include "ring/padded/padded_transform.h"

namespace hetool::ring {

MontgomeryFactor::MontgomeryFactor(std::size_t index)
    : phi_(index),
      shift_(PaddedTransform::half_length(phi_.degree()) % index),
      order_(index >> std::countr_zero(index)) {
  ensure(order_ > 1, "Montgomery's factor is a unit");
}

double MontgomeryFactor::gain() const {
  // Y comes closest to -1 at the exponent (k - 1) / 2, which is coprime to k.
  return 0.5 / std::sin(std::numbers::pi / static_cast<double>(2 * order_));
}

std::size_t MontgomeryFactor::after(std::size_t exponent) const {
  return kernels::fold(exponent + shift_, phi_.index());
}

SecretVector<Word> MontgomeryFactor::multiply(SecretVector<Word> x, Word modulus) const {
  x.resize(phi_.index());
  SecretVector<Word> product(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) product[after(i)] = kernels::fold(x[i] + x[after(i)], modulus);
  return phi_.remainder(std::move(product), modulus);
}

SecretVector<Word> MontgomeryFactor::divide(SecretVector<Word> x, Word modulus) const {
  const auto minus = [modulus](Word a, Word b) { return kernels::fold(a + modulus - b, modulus); };
  x.resize(phi_.index());
  // Y moves the exponents round cycles of odd length. Along each, the quotient z solves z (1 + Y) = x - s,
  // where s is the sum of x over the cycle and counts as 0. The formula for 1 / M gives its first term.
  for (std::size_t first = 0; first < x.size() / order_; ++first) {
    Word sum = 0;
    Word quotient = 0;
    for (std::size_t step = 0, at = first; step < order_; ++step, at = after(at)) {
      sum = kernels::fold(sum + x[at], modulus);
      if (step > 0 && step % 2 == 0) quotient = minus(quotient, x[at]);
    }
    x[first] = quotient;
    for (std::size_t at = after(first); at != first; at = after(at))
      x[at] = quotient = minus(minus(x[at], sum), quotient);
  }
  return phi_.remainder(std::move(x), modulus);
}

}  // namespace hetool::ring
