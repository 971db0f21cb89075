#pragma once

#include "ring/negacyclic_tables.h"
#include "ring/ring.h"

namespace hetool::ring {

/// Z[X] / (X^n + 1), in the basis 1, X, ..., X^(n - 1).
class PowerOfTwoRing final : public Ring {
 public:
  PowerOfTwoRing(std::size_t dimension, const kernels::Backend& backend)
      : Ring(shape_of(dimension), backend) {}

  [[nodiscard]] static RingShape shape_of(std::size_t dimension);

  [[nodiscard]] SmallPoly reduce(SmallPoly terms) const override { return terms; }
  [[nodiscard]] SecretVector<double> embedding_norms(const SmallPoly& x) const override;

 private:
  [[nodiscard]] Buffer forward(const Modulus& prime, Buffer limb) const override;
  void multiply_and_invert(const Modulus& prime, std::span<const kernels::OperandPair> pairs,
                           std::span<Word> out) const override;

  [[nodiscard]] kernels::NegacyclicPlan plan(const Modulus& prime) const;

  Cache<Word, NegacyclicTables> tables_;
};

}  // namespace hetool::ring
