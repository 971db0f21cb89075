#pragma once

#include "ring/padded/wrapped_ntt.h"

namespace hetool::ring {

/// The cyclic NTT of a length N that holds a whole product, modulo one prime. It is kept as two halves,
/// modulo X^(N / 2) - 1 and then modulo X^(N / 2) + 1, because reductions also use each of them alone.
class PaddedTransform {
 public:
  PaddedTransform(std::size_t dimension, const kernels::Modulus& prime, const kernels::Backend& backend);

  /// N / 2: the least power of two that holds the dimension and that the kernels have an NTT for.
  [[nodiscard]] static std::size_t half_length(std::size_t dimension);

  [[nodiscard]] std::size_t half() const { return cyclic_.length(); }
  [[nodiscard]] const kernels::Modulus& prime() const { return prime_; }
  [[nodiscard]] const kernels::Backend& backend() const { return *backend_; }
  [[nodiscard]] const WrappedNtt& cyclic() const { return cyclic_; }
  [[nodiscard]] const WrappedNtt& negacyclic() const { return negacyclic_; }

  /// Up to N / 2 canonical coefficients to an operand of N words.
  [[nodiscard]] Buffer forward(std::span<const Word> coefficients) const;
  /// A product to its N canonical coefficients.
  void inverse(std::span<Word> product) const;

 private:
  kernels::Modulus prime_;
  const kernels::Backend* backend_;
  WrappedNtt cyclic_;
  WrappedNtt negacyclic_;
};

/// Copies coefficients to the front of another array, and fills the rest of it with zeros.
void copy_padded(std::span<const Word> coefficients, std::span<Word> out);

}  // namespace hetool::ring
