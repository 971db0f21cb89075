#pragma once

#include "ring/padded/cyclotomic_polynomial.h"
#include "ring/padded/padded_transform.h"
#include "ring/padded/reducer.h"

namespace hetool::ring {

/// Bajard et al. (2017), Algorithm 3: adds the multiple of Phi_m that makes a product divisible by
/// M = X^(N / 2) + 1, and divides. The negacyclic half of the product gives the multiple, and in the cyclic
/// half M is 2. That is three transforms of length N / 2. The twist of Algorithm 4 is in their twiddles.
class MontgomeryReducer final : public Reducer {
 public:
  MontgomeryReducer(const PaddedTransform& transform, const CyclotomicPolynomial& phi);

  void reduce(std::span<Word> product, std::span<Word> out) const override;

 private:
  const PaddedTransform* transform_;
  /// The weights of -1 / Phi_m in the negacyclic half, and of Phi_m in the cyclic one.
  Buffer inverse_weights_;
  Buffer phi_weights_;
};

}  // namespace hetool::ring
