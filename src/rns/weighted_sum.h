#pragma once

#include "kernels/backend.h"
#include "rns/poly.h"

namespace hetool::rns {

/// A sum of polynomials, of arrays that serve every prime alike and of a constant, all with weights. A limb
/// of it takes one pass. It keeps references to the polynomials.
class WeightedSum {
 public:
  WeightedSum(const kernels::Backend& backend, std::size_t length) : backend_(&backend), length_(length) {}

  void add(const Poly& x, const mpz_class& weight) { polys_.push_back({&x, weight}); }
  /// With no branch on x, which may be the shorter.
  void add(const SmallPoly& x, const mpz_class& weight);

  /// Divides by the prime, and rounds to the nearest. The sum is then known only modulo `rest`.
  void divide(const Modulus& prime, const Basis& rest);

  /// `out` may be one of the terms.
  void evaluate_into(Poly& out) const;
  [[nodiscard]] Poly evaluate(const Basis& basis) const;

 private:
  struct Term {
    const Poly* poly;
    mpz_class weight;
  };
  struct Array {
    Secret<Buffer> words;
    mpz_class weight;
  };

  void evaluate_limb(const Modulus& prime, std::span<Word> out) const;

  const kernels::Backend* backend_;
  std::size_t length_;
  std::vector<Term> polys_;
  std::vector<Array> arrays_;
  mpz_class constant_;
};

}  // namespace hetool::rns
