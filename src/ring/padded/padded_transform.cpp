#include "ring/padded/padded_transform.h"

#include <algorithm>

namespace hetool::ring {

void copy_padded(std::span<const Word> coefficients, std::span<Word> out) {
  std::ranges::copy(coefficients, out.begin());
  std::ranges::fill(out.subspan(coefficients.size()), 0);
}

std::size_t PaddedTransform::half_length(std::size_t dimension) {
  return std::max(std::bit_ceil(dimension), std::size_t{1} << kernels::kMinNegacyclicLayers);
}

PaddedTransform::PaddedTransform(std::size_t dimension, const kernels::Modulus& prime,
                                 const kernels::Backend& backend)
    : prime_(prime),
      backend_(&backend),
      cyclic_(WrappedNtt::Wrap::cyclic, half_length(dimension), prime, backend),
      negacyclic_(WrappedNtt::Wrap::negacyclic, half_length(dimension), prime, backend) {}

Buffer PaddedTransform::forward(std::span<const Word> coefficients) const {
  Buffer operand(2 * half());
  copy_padded(coefficients, operand.words().first(half()));
  cyclic_.forward(operand.words().first(half()));
  copy_padded(coefficients, operand.words().last(half()));
  negacyclic_.forward(operand.words().last(half()));
  return operand;
}

void PaddedTransform::inverse(std::span<Word> product) const {
  cyclic_.inverse_and_halve(product.first(half()));
  negacyclic_.inverse_and_halve(product.last(half()));
  backend_->add_and_subtract(prime_, product.first(half()), product.last(half()));
}

}  // namespace hetool::ring
