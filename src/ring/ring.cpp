#include "ring/ring.h"

#include "base/parallel.h"

namespace hetool::ring {

Operand Ring::to_operand(Poly x) const {
  const Basis& basis = x.basis();
  std::vector<Buffer> limbs(basis.size());
  parallel_for(basis.size(), [&](std::size_t i) { limbs[i] = forward(basis[i], x.take(basis[i])); });
  return {basis, std::move(limbs)};
}

Operand Ring::to_operand(const SmallPoly& x, const Basis& basis) const {
  Poly residues = arithmetic_.zero(basis);
  arithmetic_.add_small(residues, x);
  return to_operand(std::move(residues));
}

std::vector<Poly> Ring::evaluate(const std::vector<SumOfProducts>& sums, const Basis& basis) const {
  std::vector<Poly> results;
  results.reserve(sums.size());
  while (results.size() < sums.size()) results.emplace_back(basis, shape_.length());
  parallel_for(basis.size(), [&](std::size_t i) {
    const Modulus& prime = basis[i];
    std::vector<kernels::OperandPair> pairs;
    for (std::size_t sum = 0; sum < sums.size(); ++sum) {
      pairs.clear();
      for (const Product& product : sums[sum])
        if (product.left->basis().contains(prime) && product.right->basis().contains(prime))
          pairs.push_back({product.left->limb(prime).data(), product.right->limb(prime).data()});
      multiply_and_invert(prime, pairs, results[sum].limb(prime));
    }
  });
  return results;
}

Operand Ring::add(const Operand& left, const Operand& right) const {
  const Basis& basis = left.basis();
  Operand sum(basis, left.limb(basis[0]).size());
  parallel_for(basis.size(), [&](std::size_t i) {
    arithmetic_.backend().add_operands(basis[i], {left.limb(basis[i]).data(), right.limb(basis[i]).data()},
                                       sum.limb(basis[i]));
  });
  return sum;
}

Poly Ring::multiply(const Operand& left, const Operand& right, const Basis& basis) const {
  return std::move(evaluate({{{&left, &right}}}, basis).front());
}

}  // namespace hetool::ring
