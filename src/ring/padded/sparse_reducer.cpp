#include "ring/padded/sparse_reducer.h"

#include <algorithm>

namespace hetool::ring {

SparseReducer::SparseReducer(const PaddedTransform& transform, const CyclotomicPolynomial& phi)
    : transform_(&transform), dimension_(phi.degree()), multiples_(sparse_multiples(phi.index())) {
  const std::size_t terms = std::min(multiples_.back().degree(), 2 * dimension_ - 1);
  if (terms > dimension_) division_.emplace(transform, phi, terms - dimension_);
}

void SparseReducer::reduce_by(const SparseMultiple& multiple, std::span<Word> work, std::size_t terms) const {
  const kernels::Backend& backend = transform_->backend();
  const std::size_t degree = multiple.degree();
  const std::size_t stride = multiple.stride;
  if (stride == 1 && multiple.inner_index == degree + 1) {
    // For a prime index the blocks are single words, and the one top term comes off all the others.
    const std::span<Word> copies = work.subspan(degree, degree);
    std::ranges::fill(copies, Word{copies[0]});
    backend.subtract(transform_->prime(), work.data(), copies.data(), work.first(degree));
    return;
  }
  for (std::size_t block = divide_rounding_up(terms - degree, stride); block-- > 0;) {
    const std::size_t top = degree + block * stride;
    for (std::size_t i = 0; i + 1 < multiple.coefficients.size(); ++i) {
      if (multiple.coefficients[i] == 0) continue;
      const std::span<Word> below = work.subspan((block + i) * stride, std::min(stride, terms - top));
      const auto step = multiple.coefficients[i] < 0 ? backend.add_two : backend.subtract;
      step(transform_->prime(), below.data(), &work[top], below);
    }
  }
}

void SparseReducer::reduce(std::span<Word> product, std::span<Word> out) const {
  transform_->inverse(product);
  std::size_t terms = 2 * dimension_ - 1;
  for (const SparseMultiple& multiple : multiples_) {
    if (terms <= multiple.degree()) continue;
    reduce_by(multiple, product, terms);
    terms = multiple.degree();
  }
  if (division_)
    division_->remainder(product, out);
  else
    std::ranges::copy(product.first(dimension_), out.begin());
}

}  // namespace hetool::ring
