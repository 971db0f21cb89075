#include "ring/power_of_two/power_of_two_ring.h"

#include "ring/fourier.h"

namespace hetool::ring {

RingShape PowerOfTwoRing::shape_of(std::size_t dimension) {
  return {.index = 2 * dimension,
          .dimension = dimension,
          .prime_step = 2 * dimension,
          .error_terms = dimension,
          .embedding_weight = 1 / static_cast<double>(dimension)};
}

kernels::NegacyclicPlan PowerOfTwoRing::plan(const Modulus& prime, kernels::Upcoming upcoming) const {
  const auto make = [&] { return NegacyclicTables(shape().dimension, prime, arithmetic().backend()); };
  return tables_.get(prime.value, make).plan(upcoming);
}

Buffer PowerOfTwoRing::forward(const Modulus& prime, Buffer limb, kernels::Upcoming upcoming) const {
  arithmetic().backend().negacyclic_forward(plan(prime, upcoming), limb.words());
  return limb;
}

Buffer PowerOfTwoRing::forward_from(const Modulus& prime, rns::Expansion& x,
                                    kernels::Upcoming upcoming) const {
  const std::optional<kernels::Shifted> source = x.in_place(prime);
  if (!source) return Ring::forward_from(prime, x, upcoming);
  kernels::NegacyclicPlan reading = plan(prime, upcoming);
  reading.source = *source;
  Buffer operand(shape().dimension);
  arithmetic().backend().negacyclic_forward(reading, operand.words());
  return operand;
}

Buffer PowerOfTwoRing::inverse(const Modulus& prime, Buffer product, kernels::Upcoming upcoming) const {
  arithmetic().backend().negacyclic_inverse(plan(prime, upcoming), product.words());
  return product;
}

SecretVector<double> PowerOfTwoRing::embedding_norms(const SmallPoly& x) const {
  ComplexLine values(x.size());
  for (std::size_t i = 0; i < x.size(); ++i)
    values[i] = static_cast<double>(x[i]) * unit_root(i, shape().index);
  FourierTransform(x.size()).apply(values);
  return squared_sizes(values);
}

}  // namespace hetool::ring
