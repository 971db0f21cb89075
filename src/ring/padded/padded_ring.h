#pragma once

#include <memory>

#include "ring/padded/cyclotomic_polynomial.h"
#include "ring/padded/padded_transform.h"
#include "ring/padded/reducer.h"
#include "ring/ring.h"

namespace hetool::ring {

/// Z[X] / Phi_m for any m, in the basis 1, X, ..., X^(n - 1). It takes products in full, and reduces them.
/// With Reduction::montgomery its own products use the sparse multiple, and those of `montgomery()` do not.
class PaddedRing final : public Ring {
 public:
  PaddedRing(const RingShape& shape, const kernels::Backend& backend);

  [[nodiscard]] static RingShape shape_of(std::size_t index, Reduction reduction);

  [[nodiscard]] const PaddedRing& montgomery() const override { return montgomery_ ? *montgomery_ : *this; }
  [[nodiscard]] Poly to_montgomery(Poly x) const override;

  [[nodiscard]] SmallPoly reduce(SmallPoly terms) const override;
  [[nodiscard]] SecretVector<double> embedding_norms(const SmallPoly& x) const override;

  /// What follows `Backend::multiply_accumulate` in each of its products.
  [[nodiscard]] const Reducer& reducer(const Modulus& prime) const;

 private:
  /// The Montgomery sibling of `plain`.
  explicit PaddedRing(const PaddedRing* plain);

  [[nodiscard]] Buffer forward(const Modulus& prime, Buffer limb, kernels::Upcoming upcoming) const override;
  [[nodiscard]] Buffer inverse(const Modulus& prime, Buffer product,
                               kernels::Upcoming upcoming) const override;
  [[nodiscard]] std::size_t transform_length() const override {
    return 2 * PaddedTransform::half_length(shape().dimension);
  }

  [[nodiscard]] const PaddedTransform& transform(const Modulus& prime) const;
  /// M as an operand.
  [[nodiscard]] const Buffer& factor(const Modulus& prime) const;

  CyclotomicPolynomial phi_;
  /// The ring with true products, which may be this one. It keeps the transforms and factors for both.
  const PaddedRing* plain_;
  Cache<Word, PaddedTransform> transforms_;
  Cache<Word, Buffer> factors_;
  Cache<Word, std::unique_ptr<Reducer>> reducers_;
  std::unique_ptr<const PaddedRing> montgomery_;
};

}  // namespace hetool::ring
