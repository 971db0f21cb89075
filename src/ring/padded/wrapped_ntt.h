#pragma once

#include <optional>

#include "ring/power_of_two/negacyclic_tables.h"

namespace hetool::ring {

/// The NTT modulo X^n - 1 or X^n + 1, for a prime that is 1 modulo 2 n. The kernels walk a tree of twiddles,
/// so the cyclic transform is the negacyclic one with other tables.
class WrappedNtt {
 public:
  enum class Wrap { cyclic, negacyclic };

  WrappedNtt(Wrap wrap, std::size_t length, const kernels::Modulus& prime, const kernels::Backend& backend);

  [[nodiscard]] std::size_t length() const { return length_; }

  /// Canonical to operand, and product to canonical.
  void forward(std::span<Word> values) const;
  void inverse(std::span<Word> values) const;
  void inverse_and_halve(std::span<Word> values) const;

  /// The canonical values of a public polynomial of any degree, in the order of an operand.
  [[nodiscard]] Buffer values_of(std::span<const std::int64_t> polynomial) const;
  /// With these, `Backend::weigh` takes an operand to its product with the polynomial.
  [[nodiscard]] Buffer weights_of(std::span<const std::int64_t> polynomial) const;

 private:
  [[nodiscard]] const NegacyclicTables& inverse_tables() const {
    return cyclic_inverse_ ? *cyclic_inverse_ : tables_;
  }

  std::size_t length_;
  kernels::Modulus prime_;
  const kernels::Backend* backend_;
  NegacyclicTables tables_;
  /// The negacyclic tree serves both directions.
  std::optional<NegacyclicTables> cyclic_inverse_;
};

/// A small signed coefficient of a public polynomial, in [0, q).
[[nodiscard]] Word public_residue(std::int64_t coefficient, const kernels::Modulus& prime);

}  // namespace hetool::ring
