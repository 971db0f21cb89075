#pragma once

#include "base/cache.h"
#include "ring/split/split_tables.h"

namespace hetool::ring {

/// Multiplies in the basis of Gaussian periods.
class SplitRing final : public Ring {
 public:
  SplitRing(std::size_t index, const kernels::Backend& backend)
      : Ring(SplitLayout(index).shape, backend), layout_(index) {}

  /// For each residue of the cofactor in turn, the terms are those of 3^0 to 3^2047 modulo the long prime,
  /// and then 32 for 0.
  [[nodiscard]] SmallPoly reduce(SmallPoly terms) const override;
  [[nodiscard]] SecretVector<double> embedding_norms(const SmallPoly& x) const override;

 private:
  [[nodiscard]] Buffer forward(const Modulus& prime, Buffer limb, kernels::Upcoming upcoming) const override;
  [[nodiscard]] Buffer inverse(const Modulus& prime, Buffer product,
                               kernels::Upcoming upcoming) const override;
  [[nodiscard]] const SplitTables& tables(const Modulus& prime) const;

  SplitLayout layout_;
  Cache<Word, SplitTables> tables_;
};

}  // namespace hetool::ring
