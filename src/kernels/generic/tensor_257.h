#pragma once

#include "kernels/generic/tile.h"

namespace hetool::kernels {

/// The axis 257 of one column, whose rows from 16 a + 8 h on are the eight vectors at `parts[h][a]`. All
/// rings share this code, which is slow to compile.
template <typename Lane>
__attribute__((noinline)) void axis_257(const TensorPlan& plan, Word* const (&parts)[2][16], bool is_forward,
                                        Lookahead<Lane>& ahead) {
  using F = Field<Lane>;
  using Value = typename F::Value;
  const Butterflies<Lane> ntt(plan);
  const F& field = ntt.field();
  const auto row = [&](std::size_t a, std::size_t b)
                       HETOOL_INLINE_LAMBDA { return parts[b / 8][a] + b % 8 * Lane::kWidth; };
  Tile<Lane> tile(ntt, ahead);
  tile.spread_across([&](std::size_t a, std::size_t b, std::size_t)
                         HETOOL_INLINE_LAMBDA { return F::load(row(a, b), Lane::kRelaxed); });
  tile.template along<Lane::kLoose, Lane::kTight>([&](Value* r, std::size_t node) HETOOL_INLINE_LAMBDA {
    ntt.template hankel<4, false>(r, node, plan.large_middle + 24 * node);
  });
  specialise(is_forward, [&](auto forward) HETOOL_INLINE_LAMBDA {
    tile.gather_across([&](std::size_t a, std::size_t b, std::size_t, Value x) HETOOL_INLINE_LAMBDA {
      F::write(row(a, b), forward ? field.to_operand(x) : field.within(x, Lane::kRelaxed));
    });
  });
}

/// The tensor transform for rings whose last axis is 257. Along the axis of a prime p, evaluation is a
/// Hankel matrix of size p - 1 (Rader 1968), and so is interpolation: only the tables differ.
///
/// The small axes have 2^First, 2^Second and 2^Inner points, kSmall in all. Coefficients lie in 32 slabs, as
/// (row / 8, small index, row % 8), where the row is the index along 257. The small axes are done with
/// lanes along the rows. A transposition within the slab then puts lanes along the small index.
template <typename Lane, std::size_t First, std::size_t Second, std::size_t Inner>
class Tensor257 {
 public:
  static void transform(const TensorPlan& plan, Word* values, bool is_forward) {
    Lookahead<Lane> ahead(plan.upcoming, kSlabs * kSlabWords);
    if (!is_forward) columns(plan, values, false, ahead);
    for (std::size_t slab = 0; slab < kSlabs; ++slab)
      small_axes(plan, values + slab * kSlabWords, slab / 2, is_forward, ahead);
    if (is_forward) columns(plan, values, true, ahead);
  }

 private:
  using F = Field<Lane>;
  using Value = typename F::Value;
  using Raw = typename Lane::Raw;

  static constexpr std::size_t kWidth = Lane::kWidth;
  static constexpr std::size_t kSmall = std::size_t{1} << (First + Second + Inner);
  static constexpr std::size_t kInner = std::size_t{1} << Inner;
  static constexpr std::size_t kSlabs = 32;
  static constexpr std::size_t kSlabWords = 8 * kSmall;
  /// The eight rows of a slab fill this many vectors.
  static constexpr std::size_t kBands = 8 / kWidth;
  /// The outer axes are done on eight values this far apart.
  static constexpr std::size_t kStride = kSmall / 8;

  static constexpr std::size_t kColumns = kSmall / kWidth;

  /// Where a vector lies in a transposed slab. Each pair of slabs has its own order of columns; otherwise the
  /// rows of a column, a power of two apart, would all fall in one cache set.
  static constexpr std::size_t column_at(std::size_t pair, std::size_t column, std::size_t row) {
    return ((column ^ pair % kColumns) * 8 + row) * kWidth;
  }
  /// The same for the i-th of eight values at offset `j`.
  static constexpr std::size_t transposed_at(std::size_t pair, std::size_t band, std::size_t j,
                                             std::size_t i) {
    return column_at(pair, j * kBands + i / kWidth, band * kWidth + i % kWidth);
  }

  __attribute__((noinline)) static void small_axes(const TensorPlan& plan, Word* slab, std::size_t pair,
                                                   bool is_forward, Lookahead<Lane>& ahead) {
    const Butterflies<Lane> ntt(plan);
    const F& field = ntt.field();
    Raw tile[kBands][kSmall];

    specialise(is_forward, [&](auto forward) HETOOL_INLINE_LAMBDA {
      for (std::size_t j = 0; j < kStride; ++j)
        for (std::size_t band = 0; band < kBands; ++band) {
          ahead.template advance<8>();
          Raw raw[8];
          unroll_late<8>([&](auto i) HETOOL_INLINE_LAMBDA {
            raw[i] = forward ? F::load_canonical(slab + (i * kStride + j) * 8 + band * kWidth).raw
                             : F::template read<Raw>(slab + transposed_at(pair, band, j, i));
          });
          if constexpr (!forward) transpose_eight<Lane>(raw);
          in_registers<Value, 8>(
              [&](std::size_t i) HETOOL_INLINE_LAMBDA {
                return Value{raw[i], forward ? Lane::kCanonical : Lane::kRelaxed};
              },
              [&](Value* r) HETOOL_INLINE_LAMBDA {
                ntt.template spread<8, First, true>(r);
                unroll_late<1 << First>([&](auto half) HETOOL_INLINE_LAMBDA {
                  ntt.template spread<(8 >> First), Second, true>(r + 4 * half);
                });
              },
              [&](std::size_t i, Value x)
                  HETOOL_INLINE_LAMBDA { tile[band][i * kStride + j] = field.within(x, Lane::kTight); });
        }
    });

    for (std::size_t first = 0; first < kSmall; first += kInner) {
      // A forward transform often starts from cold memory.
      if (is_forward) prefetch<8 * kInner>(slab + kSlabWords + 8 * first);
      for (std::size_t band = 0; band < kBands; ++band, ahead.template advance<kInner>())
        in_registers<Value, kInner>(
            [&](std::size_t i) HETOOL_INLINE_LAMBDA {
              return Value{tile[band][first + i], Lane::kTight};
            },
            [&](Value* r) HETOOL_INLINE_LAMBDA {
              ntt.template hankel<Inner, true>(r, 0, plan.small_middle + 3 * first / 2);
            },
            [&](std::size_t i, Value x)
                HETOOL_INLINE_LAMBDA { tile[band][first + i] = field.within(x, Lane::kTight); });
    }

    specialise(is_forward, [&](auto forward) HETOOL_INLINE_LAMBDA {
      for (std::size_t j = 0; j < kStride; ++j)
        for (std::size_t band = 0; band < kBands; ++band) {
          ahead.template advance<8>();
          Raw raw[8];
          in_registers<Value, 8>(
              [&](std::size_t i) HETOOL_INLINE_LAMBDA {
                return Value{tile[band][i * kStride + j], Lane::kTight};
              },
              [&](Value* r) HETOOL_INLINE_LAMBDA {
                unroll_late<1 << First>([&](auto half) HETOOL_INLINE_LAMBDA {
                  ntt.template gather<(8 >> First), Second, true>(r + 4 * half);
                });
                ntt.template gather<8, First, true>(r);
              },
              [&](std::size_t i, Value x) HETOOL_INLINE_LAMBDA {
                if constexpr (forward)
                  raw[i] = field.within(x, Lane::kRelaxed);
                else
                  F::write(slab + (i * kStride + j) * 8 + band * kWidth, field.to_canonical(x));
              });
          if constexpr (forward) {
            transpose_eight<Lane>(raw);
            unroll_late<8>([&](auto i) HETOOL_INLINE_LAMBDA {
              F::write(slab + transposed_at(pair, band, j, i), raw[i]);
            });
          }
        }
    });
  }

  static void columns(const TensorPlan& plan, Word* values, bool is_forward, Lookahead<Lane>& ahead) {
    for (std::size_t column = 0; column < kColumns; ++column) {
      Word* parts[2][16];
      unroll_late<16>([&](std::size_t pair) HETOOL_INLINE_LAMBDA {
        parts[0][pair] = values + 2 * pair * kSlabWords + column_at(pair, column, 0);
        parts[1][pair] = parts[0][pair] + kSlabWords;
      });
      axis_257(plan, parts, is_forward, ahead);
    }
  }
};

}  // namespace hetool::kernels
