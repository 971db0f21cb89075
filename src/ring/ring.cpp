#include "ring/ring.h"

#include "base/parallel.h"

namespace hetool::ring {

Operand Ring::to_operand(Poly x) const {
  const Basis basis = x.basis();
  return to_operand(rns::Expansion(std::move(x)), basis);
}

Operand Ring::copy_to_operand(const Poly& x, const Basis& basis) const {
  return to_operand(rns::Expansion(&x), basis);
}

Operand Ring::to_operand(rns::Expansion x, const Basis& basis) const {
  std::vector<std::vector<const Word*>> upcoming(basis.size());
  for (std::size_t i = 1; i < basis.size(); ++i) upcoming[i - 1] = x.arrays(basis[i]);
  std::vector<Buffer> limbs(basis.size());
  parallel_for(basis.size(), [&](std::size_t i) {
    if (const Word* table = i + 1 < basis.size() ? long_table(basis[i + 1]) : nullptr)
      upcoming[i].push_back(table);
    limbs[i] = forward_from(basis[i], x, upcoming[i]);
  });
  return {basis, std::move(limbs)};
}

Operand Ring::to_operand(const SmallPoly& x, const Basis& basis) const {
  return to_operand(arithmetic_.residues(x, basis));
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
