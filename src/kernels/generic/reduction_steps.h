#pragma once

#include "kernels/generic/field.h"

namespace hetool::kernels {

/// What a reduction modulo a polynomial does between its transforms. The sums work on shifted parts of a
/// polynomial, so their arrays may start anywhere and have any length.
template <typename Lane>
class ReductionSteps {
 public:
  template <bool Negated>
  static void add(const Modulus& modulus, const Word* left, const Word* right, std::span<Word> out) {
    Word* const result = out.data();
    sweep(modulus, out.size(), [=]<typename Vector>(std::size_t at, Vector prime) HETOOL_INLINE_LAMBDA {
      const auto x = F::template read<Vector>(left + at);
      const auto y = F::template read<Vector>(right + at);
      F::write(result + at, fold(Negated ? x + prime - y : x + y, prime));
    });
  }

  static void add_and_subtract(const Modulus& modulus, std::span<Word> left, std::span<Word> right) {
    Word* const sums = left.data();
    Word* const differences = right.data();
    sweep(modulus, left.size(), [=]<typename Vector>(std::size_t at, Vector prime) HETOOL_INLINE_LAMBDA {
      const auto x = F::template read<Vector>(sums + at);
      const auto y = F::template read<Vector>(differences + at);
      F::write(sums + at, fold(x + y, prime));
      F::write(differences + at, fold(x + prime - y, prime));
    });
  }

  /// Values are within kRelaxed before and after.
  static void weigh(const Modulus& modulus, const Word* weights, const Word* addend, std::span<Word> values) {
    const F field(modulus);
    Word* const words = values.data();
    const auto weighed = [&](std::size_t at) HETOOL_INLINE_LAMBDA {
      return field.times_each(F::load(words + at, Lane::kRelaxed), weights + at);
    };
    if (addend == nullptr) {
      for (std::size_t at = 0; at < values.size(); at += kWidth)
        F::write(words + at, field.within(weighed(at), Lane::kRelaxed));
      return;
    }
    for (std::size_t at = 0; at < values.size(); at += kWidth)
      F::write(words + at,
               field.within(field.add(weighed(at), F::load(addend + at, Lane::kRelaxed)), Lane::kRelaxed));
  }

 private:
  using F = Field<Lane>;
  using Words = typename Lane::Words;
  static constexpr std::size_t kWidth = Lane::kWidth;

  /// [0, 2 prime) to [0, prime), for a vector or a single word.
  template <typename Vector>
  HETOOL_INLINE static Vector fold(Vector x, Vector prime) {
    if constexpr (sizeof(Vector) == sizeof(Words))
      return Lane::fold(x, prime);
    else
      return x - prime + (prime & (0 - ((x - prime) >> 63)));
  }

  /// Calls `step(at, prime)` on whole vectors, and then on the single words that remain.
  template <typename Step>
  HETOOL_INLINE static void sweep(const Modulus& modulus, std::size_t size, Step step) {
    const Word prime = modulus.value;
    const std::size_t whole = size - size % kWidth;
    for (std::size_t at = 0; at < whole; at += kWidth) step(at, Words{} + prime);
    for (std::size_t at = whole; at < size; ++at) step(at, prime);
  }
};

}  // namespace hetool::kernels
