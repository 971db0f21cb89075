#pragma once

#include <span>
#include <vector>

#include "base/secret.h"
#include "base/word.h"

namespace hetool::ring {

/// Phi_m, as the product of (1 - X^d)^mu(m / d) over the divisors d of m. For m = 1 that is 1 - X.
/// To multiply or divide a power series by such a binomial is one pass of additions.
class CyclotomicPolynomial {
 public:
  /// Stands for 2^64, where words are signed integers.
  static constexpr Word kNoModulus = 0;

  explicit CyclotomicPolynomial(std::size_t index);

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] std::size_t degree() const { return degree_; }

  /// From the constant to the leading one.
  [[nodiscard]] std::vector<std::int64_t> coefficients() const;
  /// The first terms of the power series of 1 / Phi_m.
  [[nodiscard]] std::vector<std::int64_t> reciprocal(std::size_t terms) const;

  /// The `degree()` coefficients of the remainder, for m > 1. Terms are residues of a modulus below 2^62, and
  /// steer no branch or address.
  [[nodiscard]] SecretVector<Word> remainder(SecretVector<Word> terms, Word modulus) const;

 private:
  struct Binomial {
    std::size_t degree;
    bool divides;
  };
  enum class Operation { multiply, divide };

  void apply(Operation operation, std::span<Word> series, Word modulus) const;
  [[nodiscard]] std::vector<std::int64_t> applied_to_one(Operation operation, std::size_t terms) const;

  std::size_t index_;
  std::size_t degree_;
  std::vector<Binomial> binomials_;
};

}  // namespace hetool::ring
