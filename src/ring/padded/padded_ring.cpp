#include "ring/padded/padded_ring.h"

#include <algorithm>

#include "base/parallel.h"
#include "ring/cyclotomic.h"
#include "ring/fourier.h"
#include "ring/padded/embedding_weight.h"
#include "ring/padded/montgomery_factor.h"
#include "ring/padded/montgomery_reducer.h"
#include "ring/padded/sparse_reducer.h"

namespace hetool::ring {

RingShape PaddedRing::shape_of(std::size_t index, Reduction reduction) {
  const std::size_t dimension = totient(index);
  return {.index = index,
          .dimension = dimension,
          .prime_step = 2 * PaddedTransform::half_length(dimension),
          .error_terms = index,
          .embedding_weight = power_basis_weight(index),
          .reduction = reduction};
}

PaddedRing::PaddedRing(const RingShape& shape, const kernels::Backend& backend)
    : Ring(shape, backend),
      phi_(shape.index),
      plain_(this),
      montgomery_(shape.reduction == Reduction::montgomery ? new PaddedRing(this) : nullptr) {
  ensure(shape.is_padded(), "a padded ring has a reduction");
}

PaddedRing::PaddedRing(const PaddedRing* plain)
    : Ring(plain->shape(), plain->arithmetic().backend()), phi_(plain->phi_), plain_(plain) {}

const PaddedTransform& PaddedRing::transform(const Modulus& prime) const {
  return plain_->transforms_.get(
      prime.value, [&] { return PaddedTransform(shape().dimension, prime, arithmetic().backend()); });
}

const Reducer& PaddedRing::reducer(const Modulus& prime) const {
  return *reducers_.get(prime.value, [&]() -> std::unique_ptr<Reducer> {
    if (plain_ != this) return std::make_unique<MontgomeryReducer>(transform(prime), phi_);
    if (shape().reduction == Reduction::barrett)
      return std::make_unique<BarrettReducer>(transform(prime), phi_);
    return std::make_unique<SparseReducer>(transform(prime), phi_);
  });
}

const Buffer& PaddedRing::factor(const Modulus& prime) const {
  return plain_->factors_.get(prime.value, [&] {
    return transform(prime).forward(MontgomeryFactor(shape().index).multiply({1}, prime.value));
  });
}

Buffer PaddedRing::forward(const Modulus& prime, Buffer limb, kernels::Upcoming /*upcoming*/) const {
  const Secret<Buffer> coefficients(std::move(limb));
  return transform(prime).forward(coefficients->words().first(shape().dimension));
}

Buffer PaddedRing::inverse(const Modulus& prime, Buffer product, kernels::Upcoming /*upcoming*/) const {
  // Nothing here tells a product with a secret from any other.
  Secret<Buffer> full(std::move(product));
  Buffer limb(shape().length());
  reducer(prime).reduce(full->words(), limb.words().first(shape().dimension));
  std::ranges::fill(limb.words().subspan(shape().dimension), 0);
  return limb;
}

Poly PaddedRing::to_montgomery(Poly x) const {
  if (shape().reduction != Reduction::montgomery) return x;
  const Basis& basis = x.basis();
  std::vector<Buffer> limbs(basis.size());
  parallel_for(basis.size(), [&](std::size_t i) {
    Buffer product = forward(basis[i], x.take(basis[i]), {});
    const kernels::OperandPair pair{product.words().data(), factor(basis[i]).words().data()};
    arithmetic().backend().multiply_accumulate(basis[i], {&pair, 1}, product.words());
    limbs[i] = plain_->inverse(basis[i], std::move(product), {});
  });
  return {basis, std::move(limbs)};
}

SmallPoly PaddedRing::reduce(SmallPoly terms) const {
  ensure(terms.size() == shape().error_terms, "there is a term for each power of X");
  const SecretVector<Word> reduced =
      phi_.remainder({terms.begin(), terms.end()}, CyclotomicPolynomial::kNoModulus);
  return {reduced.begin(), reduced.end()};
}

SecretVector<double> PaddedRing::embedding_norms(const SmallPoly& x) const {
  ensure(x.size() >= shape().dimension, "an element has the ring's length");
  return norms_at_primitive_roots(std::span(x).first(shape().dimension), shape().index);
}

}  // namespace hetool::ring
