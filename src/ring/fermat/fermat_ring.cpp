#include "ring/fermat/fermat_ring.h"

#include "ring/fourier.h"

namespace hetool::ring {
namespace {

/// The complex twin of the tensor transform along one axis, whose points lie `stride` apart.
void embed_axis(ComplexLine& values, Word prime, std::size_t stride) {
  const std::vector<Word> exponents = FermatLayout::axis_exponents(prime);
  const std::size_t size = exponents.size();
  const FourierTransform transform(size);
  ComplexLine diagonal(size);
  for (std::size_t k = 0; k < size; ++k)
    diagonal[k] = unit_root(exponents[(size - k) % size], prime) / static_cast<double>(size);
  transform.apply(diagonal);

  ComplexLine line(size);
  for (std::size_t index = 0; index < values.size() / (prime - 1); ++index) {
    const std::size_t first = index / stride * stride * size + index % stride;
    for (std::size_t k = 0; k < size; ++k) line[k] = values[first + k * stride];
    transform.apply(line);
    for (std::size_t k = 0; k < size; ++k) line[k] = complex_product(line[k], diagonal[k]);
    transform.apply(line);
    for (std::size_t k = 0; k < size; ++k) values[first + k * stride] = line[k];
  }
}

}  // namespace

const TensorTables& FermatRing::tables(const Modulus& prime) const {
  return tables_.get(prime.value, [&] { return TensorTables(*layout_, prime, arithmetic().backend()); });
}

Buffer FermatRing::forward(const Modulus& prime, Buffer limb, kernels::Upcoming upcoming) const {
  arithmetic().backend().tensor_forward(tables(prime).forward_plan(upcoming), limb.words());
  return limb;
}

Buffer FermatRing::inverse(const Modulus& prime, Buffer product, kernels::Upcoming upcoming) const {
  arithmetic().backend().tensor_inverse(tables(prime).inverse_plan(upcoming), product.words());
  return product;
}

const std::vector<Word>& FermatRing::term_indices() const {
  std::call_once(term_indices_once_, [this] {
    for (const Word exponent : layout_->exponents()) {
      Word index = 0;
      for (const Word prime : layout_->primes) index = index * prime + exponent % prime;
      term_indices_.push_back(index);
    }
  });
  return term_indices_;
}

SmallPoly FermatRing::reduce(SmallPoly terms) const {
  ensure(terms.size() == shape().error_terms, "there is a term for each power of X");
  // Along each axis, 1 is minus the sum of the other roots of unity.
  std::size_t stride = terms.size();
  for (const Word prime : layout_->primes) {
    stride /= prime;
    for (std::size_t first = 0; first < terms.size(); first += prime * stride)
      for (std::size_t power = 1; power < prime; ++power)
        for (std::size_t i = first; i < first + stride; ++i) terms[i + power * stride] -= terms[i];
  }
  SmallPoly reduced;
  reduced.reserve(shape().dimension);
  for (const Word index : term_indices()) reduced.push_back(terms[index]);
  return reduced;
}

SecretVector<double> FermatRing::embedding_norms(const SmallPoly& x) const {
  ComplexLine values(x.size());
  for (std::size_t position = 0; position < x.size(); ++position) {
    const std::vector<std::size_t> points = layout_->points_at(position);
    std::size_t index = 0;
    for (std::size_t axis = 0; axis < points.size(); ++axis)
      index = index * (layout_->primes[axis] - 1) + points[axis];
    values[index] = static_cast<double>(x[position]);
  }
  std::size_t stride = values.size();
  for (const Word prime : layout_->primes) {
    stride /= prime - 1;
    embed_axis(values, prime, stride);
  }
  return squared_sizes(values);
}

}  // namespace hetool::ring
