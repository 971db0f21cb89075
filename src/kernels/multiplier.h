#pragma once

#include "base/word.h"

namespace hetool::kernels {

/// All ones if a < b, for values below 2^63.
constexpr Word below_mask(Word a, Word b) { return 0 - ((a - b) >> 63); }

/// [0, 2 modulus) to [0, modulus), with no branch.
constexpr Word fold(Word x, Word modulus) { return x - (modulus & ~below_mask(x, modulus)); }

/// Multiplies single words by a constant with no division and no branch, so they may be secrets.
class Multiplier {
 public:
  /// The constant is below the modulus, which is below 2^62.
  Multiplier(Word constant, Word modulus)
      : constant_(constant),
        modulus_(modulus),
        ratio_(static_cast<Word>((DoubleWord{constant} << 64) / modulus)) {}

  /// In [0, modulus), for any x.
  [[nodiscard]] Word times(Word x) const {
    return fold(x * constant_ - static_cast<Word>((DoubleWord{x} * ratio_) >> 64) * modulus_, modulus_);
  }

  /// x constant / modulus, to within 1/2 + x / 2^64.
  [[nodiscard]] Word rounded_quotient(Word x) const {
    return static_cast<Word>((DoubleWord{x} * ratio_ + (Word{1} << 63)) >> 64);
  }

 private:
  Word constant_;
  Word modulus_;
  Word ratio_;
};

}  // namespace hetool::kernels
