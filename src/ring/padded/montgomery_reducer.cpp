#include "ring/padded/montgomery_reducer.h"

#include <algorithm>

#include "base/error.h"

namespace hetool::ring {
namespace {

/// One inversion serves all the values: of their product, from which each is then taken off again.
void invert_each(std::span<Word> values, const kernels::Modulus& prime) {
  std::vector<Word> products{1};
  products.reserve(values.size() + 1);
  for (const Word value : values) products.push_back(prime.multiply(products.back(), value));
  ensure(products.back() != 0, "Phi_m is coprime to Montgomery's factor");
  Word inverse = prime.inverse(products.back());
  for (std::size_t i = values.size(); i-- > 0;)
    inverse = prime.multiply(inverse, std::exchange(values[i], prime.multiply(inverse, products[i])));
}

}  // namespace

MontgomeryReducer::MontgomeryReducer(const PaddedTransform& transform, const CyclotomicPolynomial& phi)
    : transform_(&transform) {
  const kernels::Modulus& prime = transform.prime();
  const std::vector<std::int64_t> coefficients = phi.coefficients();
  phi_weights_ = transform.cyclic().weights_of(coefficients);
  inverse_weights_ = transform.negacyclic().values_of(coefficients);
  invert_each(inverse_weights_.words(), prime);
  for (Word& value : inverse_weights_.words()) value = transform.backend().weight(prime, prime.negate(value));
}

void MontgomeryReducer::reduce(std::span<Word> product, std::span<Word> out) const {
  const kernels::Backend& backend = transform_->backend();
  const std::span<Word> work = product.last(transform_->half());
  backend.weigh(transform_->prime(), inverse_weights_.words().data(), nullptr, work);
  transform_->negacyclic().inverse(work);
  transform_->cyclic().forward(work);
  backend.weigh(transform_->prime(), phi_weights_.words().data(), product.data(), work);
  transform_->cyclic().inverse_and_halve(work);
  std::ranges::copy(work.first(out.size()), out.begin());
}

}  // namespace hetool::ring
