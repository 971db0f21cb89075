#pragma once

#include "ring/padded/cyclotomic_polynomial.h"
#include "ring/padded/padded_transform.h"
#include "ring/padded/reducer.h"

namespace hetool::ring {

/// The remainder modulo Phi_m by Barrett's method (Bajard et al. 2017, Algorithm 1, steps 2 to 7). The
/// quotient is the top of the dividend times the reciprocal of Phi_m, so its cost falls with the dividend's
/// excess over the dimension.
///
/// Unlike in the paper, products wrap negacyclically where either way would do,
/// and a quotient too short for the kernels' NTT is taken term by term.
class BarrettDivision {
 public:
  /// For dividends of n + `excess` terms, with 0 < excess < n.
  BarrettDivision(const PaddedTransform& transform, const CyclotomicPolynomial& phi, std::size_t excess);

  /// The dividend is canonical, at the front of N words that are overwritten.
  void remainder(std::span<Word> work, std::span<Word> out) const;

 private:
  /// Each takes the top terms from past the dimension, and leaves the quotient at the front.
  void divide_directly(std::span<Word> work) const;
  void divide_by_short_transform(std::span<Word> work) const;
  void divide_by_full_transform(std::span<Word> work) const;

  const PaddedTransform* transform_;
  std::size_t dimension_;
  std::size_t excess_;
  Buffer phi_weights_;
  /// The weights of the reciprocal: one for each term, or for the short transform, or for the two halves of
  /// the full one.
  std::vector<Word> term_weights_;
  std::optional<WrappedNtt> short_ntt_;
  Buffer negacyclic_weights_;
  Buffer cyclic_weights_;
};

/// Algorithm 1 on a whole product: eight transforms of length N / 2.
class BarrettReducer final : public Reducer {
 public:
  BarrettReducer(const PaddedTransform& transform, const CyclotomicPolynomial& phi)
      : transform_(&transform), division_(transform, phi, phi.degree() - 1) {}

  void reduce(std::span<Word> product, std::span<Word> out) const override {
    transform_->inverse(product);
    division_.remainder(product, out);
  }

 private:
  const PaddedTransform* transform_;
  BarrettDivision division_;
};

}  // namespace hetool::ring
