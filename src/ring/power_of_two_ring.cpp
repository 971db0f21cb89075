#include "ring/power_of_two_ring.h"

#include "ring/fourier.h"

namespace hetool::ring {

RingShape PowerOfTwoRing::shape_of(std::size_t dimension) {
  return {.index = 2 * dimension,
          .dimension = dimension,
          .prime_step = 2 * dimension,
          .error_terms = dimension,
          .embedding_weight = 1 / static_cast<double>(dimension)};
}

kernels::NegacyclicPlan PowerOfTwoRing::plan(const Modulus& prime) const {
  const auto make = [&] { return NegacyclicTables(shape().dimension, prime, arithmetic().backend()); };
  return tables_.get(prime.value, make).plan();
}

Buffer PowerOfTwoRing::forward(const Modulus& prime, Buffer limb) const {
  arithmetic().backend().negacyclic_forward(plan(prime), limb.words());
  return limb;
}

void PowerOfTwoRing::multiply_and_invert(const Modulus& prime, std::span<const kernels::OperandPair> pairs,
                                         std::span<Word> out) const {
  arithmetic().backend().multiply_accumulate(prime, pairs, out);
  arithmetic().backend().negacyclic_inverse(plan(prime), out);
}

SecretVector<double> PowerOfTwoRing::embedding_norms(const SmallPoly& x) const {
  ComplexLine values(x.size());
  for (std::size_t i = 0; i < x.size(); ++i)
    values[i] = static_cast<double>(x[i]) * unit_root(i, shape().index);
  FourierTransform(x.size()).apply(values);
  return squared_sizes(values);
}

}  // namespace hetool::ring
