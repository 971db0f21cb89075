#pragma once

#include "kernels/conversion.h"
#include "rns/base_converter.h"
#include "rns/hierarchy.h"

namespace hetool::rns {

class BaseConverter::Tables {
 public:
  /// With `divide`, computes (factor x - r) / P, and otherwise r, for the remainder r of factor x modulo
  /// the product P of `sources`.
  Tables(const kernels::Backend& backend, Basis from, const Basis& sources, const Basis& to,
         const mpz_class& factor, bool divide, Remainder remainder, std::size_t columns);
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  /// As in kernels::Conversion. With addends, every prime of `from` is a source.
  void convert(std::span<const Word* const> in, std::span<Word* const> out, std::size_t length,
               std::span<const Word* const> addends = {}, std::span<Word* const> sums = {}) const;
  /// `out` gets the digit y_j of each source, and then the overflow. It may begin with `in`.
  void split(std::span<const Word* const> in, std::span<Word* const> out, std::size_t length) const;

  /// What kFastest stood for, or the count that was asked for, up to the number of sources.
  [[nodiscard]] std::size_t columns() const { return hierarchy_.columns(); }
  /// All that the kernel reads.
  [[nodiscard]] std::size_t bytes() const;
  /// The scales, cofactors and weights of an uncorrected extension alone, as if they were packed. This is
  /// what Vollmer, Bigou and Tisserand (2023) count.
  [[nodiscard]] std::size_t constant_bits() const;

 private:
  const kernels::Backend* backend_;
  Basis from_;
  bool divide_;
  Hierarchy hierarchy_;
  std::vector<kernels::ConversionSource> sources_;
  std::vector<kernels::ConversionTarget> targets_;
  /// The matrix that `targets_` point into.
  std::vector<Word> weights_;
};

}  // namespace hetool::rns
