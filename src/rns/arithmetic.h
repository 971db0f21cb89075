#pragma once

#include <tuple>

#include "base/cache.h"
#include "rns/base_converter.h"
#include "rns/expansion.h"
#include "rns/weighted_sum.h"

namespace hetool::rns {

/// Coefficient-wise arithmetic on polynomials of one length. Limbs run in parallel.
/// A polynomial passed by value gives its memory to the result.
class Arithmetic {
 public:
  struct Term {
    const Poly* poly;
    mpz_class factor;
  };

  Arithmetic(const kernels::Backend& backend, std::size_t length);

  [[nodiscard]] const kernels::Backend& backend() const { return *backend_; }
  [[nodiscard]] std::size_t length() const { return length_; }

  [[nodiscard]] WeightedSum start_sum() const { return {*backend_, length_}; }
  [[nodiscard]] Poly zero(const Basis& basis) const;
  /// The sum of one or more terms, modulo a basis that each of them covers.
  [[nodiscard]] Poly sum(const std::vector<const Poly*>& terms, const Basis& basis) const;
  void add(Poly& total, const std::vector<const Poly*>& terms) const;
  [[nodiscard]] Poly weighted_sum(const std::vector<Term>& terms, const Basis& basis) const;
  [[nodiscard]] Poly scaled(const Poly& x, const mpz_class& factor, const Basis& basis) const;
  void scale(Poly& x, const mpz_class& factor) const;
  /// total += factor x.
  void add_scaled(Poly& total, const Poly& x, const mpz_class& factor) const;
  /// These two take no branch on a small polynomial, which may be the shorter.
  [[nodiscard]] Poly residues(const SmallPoly& x, const Basis& basis) const;
  void add_small(Poly& total, const SmallPoly& x, const mpz_class& factor = 1) const;

  /// On `to`, the remainder of factor x modulo `from`. See BaseConverter for both.
  [[nodiscard]] Poly extend(const Poly& x, const Basis& from, const Basis& to, const mpz_class& factor = 1,
                            Remainder remainder = Remainder::centred) const;
  /// The same centred remainder, on `to`, which covers `from`. It takes those limbs from x.
  [[nodiscard]] Expansion expand(Poly& x, const Basis& from, const Basis& to, const mpz_class& factor) const;
  /// round(factor x To / From), where From is x's modulus.
  [[nodiscard]] Poly rescaled(const Poly& x, const Basis& to, const mpz_class& factor = 1,
                              Remainder remainder = Remainder::centred) const;
  [[nodiscard]] Poly rescale(Poly x, const Basis& to, const mpz_class& factor = 1) const;

  /// These two spare x + y a pass of its own. `to` has none of the primes of y, and x has them all. The first
  /// gives the sum on both bases.
  [[nodiscard]] Poly extended_sum(const Poly& x, const Poly& y, const Basis& to) const;
  [[nodiscard]] Poly rescaled_sum(const Poly& x, const Poly& y, const Basis& to) const;

 private:
  using ConverterKey = std::tuple<std::vector<Word>, std::vector<Word>, mpz_class, Remainder>;

  void sum_into(Poly& out, const std::vector<const Poly*>& terms) const;
  void combine_into(Poly& out, const std::vector<Term>& terms) const;
  [[nodiscard]] const BaseConverter& extender(const Basis& from, const Basis& to, const mpz_class& factor,
                                              Remainder remainder) const;
  [[nodiscard]] const BaseConverter& rescaler(const Basis& from, const Basis& to, const mpz_class& factor,
                                              Remainder remainder) const;

  const kernels::Backend* backend_;
  std::size_t length_;
  Cache<ConverterKey, BaseConverter> extenders_;
  Cache<ConverterKey, BaseConverter> rescalers_;
};

}  // namespace hetool::rns
