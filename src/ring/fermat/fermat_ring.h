#pragma once

#include "ring/fermat/tensor_tables.h"

namespace hetool::ring {

/// Multiplies by the tensor transform, with no padding and no reduction.
class FermatRing final : public Ring {
 public:
  FermatRing(const FermatLayout& layout, const kernels::Backend& backend)
      : Ring(layout.shape, backend), layout_(&layout) {}

  /// The terms are in mixed radix: by their exponent modulo each prime, the last prime fastest.
  [[nodiscard]] SmallPoly reduce(SmallPoly terms) const override;
  [[nodiscard]] SecretVector<double> embedding_norms(const SmallPoly& x) const override;

 private:
  [[nodiscard]] Buffer forward(const Modulus& prime, Buffer limb, kernels::Upcoming upcoming) const override;
  [[nodiscard]] Buffer inverse(const Modulus& prime, Buffer product,
                               kernels::Upcoming upcoming) const override;

  [[nodiscard]] const TensorTables& tables(const Modulus& prime) const;
  /// For each position, its index among the terms of `reduce`.
  [[nodiscard]] const std::vector<Word>& term_indices() const;

  const FermatLayout* layout_;
  Cache<Word, TensorTables> tables_;
  mutable std::once_flag term_indices_once_;
  mutable std::vector<Word> term_indices_;
};

}  // namespace hetool::ring
