#pragma once

#include "ring/power_of_two/negacyclic_tables.h"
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
  [[nodiscard]] Buffer forward(const Modulus& prime, Buffer limb, kernels::Upcoming upcoming) const override;
  [[nodiscard]] Buffer forward_from(const Modulus& prime, rns::Expansion& x,
                                    kernels::Upcoming upcoming) const override;
  [[nodiscard]] Buffer inverse(const Modulus& prime, Buffer product,
                               kernels::Upcoming upcoming) const override;
  [[nodiscard]] const Word* long_table(const Modulus& prime) const override {
    return plan(prime, {}).leaf_twiddles;
  }

  [[nodiscard]] kernels::NegacyclicPlan plan(const Modulus& prime, kernels::Upcoming upcoming) const;

  Cache<Word, NegacyclicTables> tables_;
};

}  // namespace hetool::ring
