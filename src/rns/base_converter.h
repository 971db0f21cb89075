#pragma once

#include "kernels/backend.h"
#include "rns/basis.h"

namespace hetool::rns {

/// Takes a number x, known by its residues on `from`, to residues on `to`, in word-size arithmetic.
///
/// Both conversions rest on the centred remainder modulo a product P of primes. It is the true one, except
/// that a remainder within P / 2^15 of P / 2 may come out with the other sign, the same on every limb.
class BaseConverter {
 public:
  /// The centred x.
  [[nodiscard]] static BaseConverter extension(const kernels::Backend& backend, const Basis& from,
                                               const Basis& to);
  /// round(factor x To / From), where To and From are the products of the bases, which may overlap.
  [[nodiscard]] static BaseConverter rescaling(const kernels::Backend& backend, const Basis& from,
                                               const Basis& to, const mpz_class& factor);

  BaseConverter(const BaseConverter&) = delete;
  BaseConverter(BaseConverter&&) = default;
  BaseConverter& operator=(const BaseConverter&) = delete;
  BaseConverter& operator=(BaseConverter&&) = delete;
  ~BaseConverter() = default;

  /// `in` has a limb for each prime of `from`, and `out` for each of `to`. A shared prime may share its limb.
  void convert(std::span<const Word* const> in, std::span<Word* const> out, std::size_t length) const;

 private:
  /// With `divide`, computes (factor x - r) / P, and otherwise r, for the remainder r of factor x modulo
  /// the product P of `sources`.
  BaseConverter(const kernels::Backend& backend, Basis from, const Basis& sources, const Basis& to,
                const mpz_class& factor, bool divide);

  const kernels::Backend* backend_;
  Basis from_;
  bool divide_;
  std::vector<kernels::ConversionSource> sources_;
  std::vector<kernels::ConversionTarget> targets_;
  /// The matrix that `targets_` point into.
  std::vector<Word> weights_;
};

}  // namespace hetool::rns
