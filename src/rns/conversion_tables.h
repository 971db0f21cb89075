#pragma once

#include "kernels/conversion.h"
#include "rns/base_converter.h"

namespace hetool::rns {

class BaseConverter::Tables {
 public:
  /// With `divide`, computes (factor x - r) / P, and otherwise r, for the remainder r of factor x modulo
  /// the product P of `sources`.
  Tables(const kernels::Backend& backend, Basis from, const Basis& sources, const Basis& to,
         const mpz_class& factor, bool divide, Remainder remainder);
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  void convert(std::span<const Word* const> in, std::span<Word* const> out, std::size_t length) const;

 private:
  const kernels::Backend* backend_;
  Basis from_;
  bool divide_;
  std::vector<kernels::ConversionSource> sources_;
  std::vector<kernels::ConversionTarget> targets_;
  /// The matrix that `targets_` point into.
  std::vector<Word> weights_;
};

}  // namespace hetool::rns
