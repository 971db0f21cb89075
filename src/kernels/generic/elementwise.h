#pragma once

#include "kernels/generic/field.h"

namespace hetool::kernels {

/// Sums of arrays, plain, weighted or multiplied in pairs, and changes of form.
template <typename Lane>
struct Elementwise {
  using F = Field<Lane>;
  using Words = typename Lane::Words;
  using Raw = typename Lane::Raw;

  /// Independent vectors in flight, to cover the latency of a multiplication.
  static constexpr std::size_t kStrip = 4;
  static constexpr std::size_t kWidth = Lane::kWidth;

  static void add(const Modulus& modulus, std::span<const Word* const> terms, std::span<Word> out) {
    const Words prime = Words{} + modulus.value;
    for (std::size_t at = 0; at < out.size(); at += kStrip * kWidth) {
      Words totals[kStrip];
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
        totals[i] = F::template read<Words>(terms[0] + at + i * kWidth);
      });
      for (std::size_t term = 1; term < terms.size(); ++term)
        unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
          totals[i] = Lane::fold(totals[i] + F::template read<Words>(terms[term] + at + i * kWidth), prime);
        });
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA { F::write(&out[at + i * kWidth], totals[i]); });
    }
  }

  static void combine(const Modulus& modulus, std::span<const WeightedArray> terms, std::span<Word> out) {
    const F field(modulus);
    for (std::size_t at = 0; at < out.size(); at += kStrip * kWidth) {
      Raw totals[kStrip] = {};
      field.add_products(
          totals, terms.size(),
          [&](std::size_t term, std::size_t i)
              HETOOL_INLINE_LAMBDA { return F::load_canonical(terms[term].values + at + i * kWidth).raw; },
          [&](std::size_t term, std::size_t)
              HETOOL_INLINE_LAMBDA { return Lane::splat(terms[term].weight); });
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
        F::write(&out[at + i * kWidth], field.to_canonical({totals[i], Lane::kRelaxed}));
      });
    }
  }

  /// The products are within kRelaxed.
  static void multiply_accumulate(const Modulus& modulus, std::span<const OperandPair> pairs,
                                  std::span<Word> out) {
    const F field(modulus);
    for (std::size_t at = 0; at < out.size(); at += kStrip * kWidth) {
      Raw totals[kStrip] = {};
      field.add_products(
          totals, pairs.size(),
          [&](std::size_t term, std::size_t i)
              HETOOL_INLINE_LAMBDA { return F::template read<Raw>(pairs[term].left + at + i * kWidth); },
          [&](std::size_t term, std::size_t i)
              HETOOL_INLINE_LAMBDA { return F::template read<Raw>(pairs[term].right + at + i * kWidth); });
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA { F::write(&out[at + i * kWidth], totals[i]); });
    }
  }

  static void add_operands(const Modulus& modulus, const OperandPair& terms, std::span<Word> out) {
    const F field(modulus);
    for (std::size_t at = 0; at < out.size(); at += kWidth)
      F::write(&out[at], field.to_operand(field.add(F::load(terms.left + at, Lane::kRelaxed),
                                                    F::load(terms.right + at, Lane::kRelaxed))));
  }

  static void operand_to_canonical(const Modulus& modulus, std::span<Word> values) {
    const F field(modulus);
    for (std::size_t at = 0; at < values.size(); at += kWidth)
      F::write(&values[at], field.to_canonical(F::load(&values[at], Lane::kRelaxed)));
  }

  /// As the product with 1 would be.
  static void canonical_to_product(const Modulus& modulus, std::span<Word> values) {
    const F field(modulus);
    const Factor unit = Lane::factor(modulus, modulus.power((modulus.value + 1) / 2, Lane::kMontgomeryBits));
    for (std::size_t at = 0; at < values.size(); at += kWidth)
      F::write(&values[at], field.within(field.times(F::load_canonical(&values[at]), unit), Lane::kRelaxed));
  }
};

}  // namespace hetool::kernels
