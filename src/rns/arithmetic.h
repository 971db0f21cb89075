#pragma once

#include <tuple>

#include "base/cache.h"
#include "rns/base_converter.h"
#include "rns/poly.h"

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

  [[nodiscard]] Poly zero(const Basis& basis) const;
  /// The sum of one or more terms, modulo a basis that each of them covers.
  [[nodiscard]] Poly sum(const std::vector<const Poly*>& terms, const Basis& basis) const;
  void add(Poly& total, const std::vector<const Poly*>& terms) const;
  [[nodiscard]] Poly weighted_sum(const std::vector<Term>& terms, const Basis& basis) const;
  [[nodiscard]] Poly scaled(const Poly& x, const mpz_class& factor, const Basis& basis) const;
  void scale(Poly& x, const mpz_class& factor) const;
  /// total += factor x.
  void add_scaled(Poly& total, const Poly& x, const mpz_class& factor) const;
  /// total += factor x, with no branch on x, which may be the shorter.
  void add_small(Poly& total, const SmallPoly& x, const mpz_class& factor = 1) const;

  /// On `to`, the remainder of factor x modulo `from`. See BaseConverter for both.
  [[nodiscard]] Poly extend(const Poly& x, const Basis& from, const Basis& to, const mpz_class& factor = 1,
                            Remainder remainder = Remainder::centred) const;
  /// round(factor x To / From), where From is x's modulus.
  [[nodiscard]] Poly rescaled(const Poly& x, const Basis& to, const mpz_class& factor = 1,
                              Remainder remainder = Remainder::centred) const;
  [[nodiscard]] Poly rescale(Poly x, const Basis& to, const mpz_class& factor = 1) const;

 private:
  using ConverterKey = std::tuple<std::vector<Word>, std::vector<Word>, mpz_class, Remainder>;

  void sum_into(Poly& out, const std::vector<const Poly*>& terms) const;
  void combine_into(Poly& out, const std::vector<Term>& terms) const;
  [[nodiscard]] const BaseConverter& rescaler(const Basis& from, const Basis& to, const mpz_class& factor,
                                              Remainder remainder) const;
  void convert_into(Poly& out, const BaseConverter& converter, const std::vector<const Word*>& in) const;

  const kernels::Backend* backend_;
  std::size_t length_;
  Cache<ConverterKey, BaseConverter> extenders_;
  Cache<ConverterKey, BaseConverter> rescalers_;
};

}  // namespace hetool::rns
