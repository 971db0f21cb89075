#pragma once

#include "ring/padded/cyclotomic_polynomial.h"

namespace hetool::ring {

/// M = 1 + Y for Y = X^(N / 2), in a padded ring whose index is not a power of two.
///
/// The order of Y is the odd part k of the index, so 1 + Y + ... + Y^(k - 1) is 0, and M is a unit over the
/// integers: 1 / M = -(Y + Y^3 + ... + Y^(k - 2)).
class MontgomeryFactor {
 public:
  explicit MontgomeryFactor(std::size_t index);

  /// The largest embedding of 1 / M.
  [[nodiscard]] double gain() const;

  /// x M and x / M by additions alone, for up to n residues of any modulus below 2^62. They may be secret.
  [[nodiscard]] SecretVector<Word> multiply(SecretVector<Word> x, Word modulus) const;
  [[nodiscard]] SecretVector<Word> divide(SecretVector<Word> x, Word modulus) const;

 private:
  /// The exponent of X^exponent Y, modulo the index.
  [[nodiscard]] std::size_t after(std::size_t exponent) const;

  CyclotomicPolynomial phi_;
  std::size_t shift_;
  std::size_t order_;
};

}  // namespace hetool::ring
