#pragma once

#include <algorithm>

#include "kernels/generic/field.h"

namespace hetool::kernels {

/// Sums of arrays, plain, weighted or multiplied in pairs, and changes of form.
template <typename Lane>
struct Elementwise {
  using F = Field<Lane>;
  using Words = typename Lane::Words;
  using Raw = typename Lane::Raw;

  /// Independent vectors in flight, to cover the latency of a multiplication.
  static constexpr std::size_t kStrip = std::max<std::size_t>(4, Lane::kWidth);
  static constexpr std::size_t kWidth = Lane::kWidth;

  /// Reads the i-th vector of a strip. There may be more arrays than a hardware prefetcher follows.
  template <typename Vector, CacheLevel Level = CacheLevel::second>
  HETOOL_INLINE static Vector stream(const Word* strip, std::size_t i) {
    constexpr std::size_t kAhead = 2 * kBlockWords;
    if (i * kWidth % 8 == 0) prefetch<1, Level>(strip + i * kWidth + kAhead);
    return F::template read<Vector>(strip + i * kWidth);
  }

  static void add(const Modulus& modulus, std::span<const Word* const> terms, std::span<Word> out) {
    const Words prime = Words{} + modulus.value;
    for (std::size_t at = 0; at < out.size(); at += kStrip * kWidth) {
      Words totals[kStrip];
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA { totals[i] = stream<Words>(terms[0] + at, i); });
      for (std::size_t term = 1; term < terms.size(); ++term)
        unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
          totals[i] = Lane::fold(totals[i] + stream<Words>(terms[term] + at, i), prime);
        });
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA { F::write(&out[at + i * kWidth], totals[i]); });
    }
  }

  static void combine(const Modulus& modulus, std::span<const WeightedArray> terms, Word constant,
                      std::span<Word> out) {
    const F field(modulus);
    const Raw start = field.within({Lane::from_words(Words{} + constant), Lane::kCanonical}, Lane::kRelaxed);
    for (std::size_t at = 0; at < out.size(); at += kStrip * kWidth) {
      const auto value = [&](std::size_t term, std::size_t i) HETOOL_INLINE_LAMBDA {
        return Lane::from_words(stream<Words>(terms[term].values + at, i));
      };
      const auto weight = [&](std::size_t term, std::size_t)
                              HETOOL_INLINE_LAMBDA { return Lane::splat(terms[term].weight); };
      Raw totals[kStrip];
      if (constant == 0) {
        field.sum_products(totals, terms.size(), value, weight);
      } else {
        unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA { totals[i] = start; });
        field.add_products(totals, terms.size(), value, weight);
      }
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
        F::write(&out[at + i * kWidth], field.to_canonical({totals[i], Lane::kRelaxed}));
      });
    }
  }

  /// The products are within kRelaxed. Most operands have been fetched during a transform, but not to the
  /// first level.
  template <bool Further>
  static void multiply_accumulate(const Modulus& modulus, std::span<const OperandPair> pairs,
                                  std::span<Word> out) {
    const F field(modulus);
    for (std::size_t at = 0; at < out.size(); at += kStrip * kWidth) {
      const auto left = [&](std::size_t term, std::size_t i) HETOOL_INLINE_LAMBDA {
        return stream<Raw, CacheLevel::first>(pairs[term].left + at, i);
      };
      const auto right = [&](std::size_t term, std::size_t i) HETOOL_INLINE_LAMBDA {
        return stream<Raw, CacheLevel::first>(pairs[term].right + at, i);
      };
      Raw totals[kStrip];
      if constexpr (Further) {
        unroll<kStrip>([&](auto i)
                           HETOOL_INLINE_LAMBDA { totals[i] = stream<Raw, CacheLevel::first>(&out[at], i); });
        field.add_products(totals, pairs.size(), left, right);
      } else {
        field.sum_products(totals, pairs.size(), left, right);
      }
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

  static void count_above(std::span<const Word> thresholds, std::span<Word> values) {
    for (std::size_t at = 0; at < values.size(); at += kStrip * kWidth) {
      Words counts[kStrip] = {};
      for (const Word threshold : thresholds)
        unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
          counts[i] += (F::template read<Words>(&values[at + i * kWidth]) - threshold) >> 63;
        });
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA { F::write(&values[at + i * kWidth], counts[i]); });
    }
  }
};

}  // namespace hetool::kernels
