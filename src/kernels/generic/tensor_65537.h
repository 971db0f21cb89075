#pragma once

#include "kernels/generic/tile.h"

namespace hetool::kernels {

/// The tensor transform for rings whose last axis is 65537, in one half or, with the axis 3, in two.
/// The Hankel matrix of size 65536 is applied to a 256 by 256 array: down the columns, along the twisted
/// rows and back, and up the columns.
template <typename Lane>
class Tensor65537 {
 public:
  template <bool Forward>
  static void transform(const TensorPlan& plan, Word* values, std::size_t halves) {
    Ahead ahead(plan.upcoming, halves * kSize);
    for (std::size_t half = 0; half < halves; ++half)
      for (std::size_t b = 0; b < 256; b += kLine)
        spread_columns<Forward>(plan, values + half * kSize + b, ahead);
    if (halves == 2) mix_halves(plan, values);
    for (std::size_t at = 0; at < halves * kSize; at += 256 * kWidth)
      hankel_rows(plan, values + at, plan.twist + at % kSize, plan.spectrum + at, ahead);
    if (halves == 2) mix_halves(plan, values);
    for (std::size_t half = 0; half < halves; ++half)
      for (std::size_t b = 0; b < 256; b += kLine)
        gather_columns<Forward>(plan, values + half * kSize + b, ahead);
  }

 private:
  using F = Field<Lane>;
  using Ahead = Lookahead<Lane>;
  using Value = typename F::Value;
  using Raw = typename Lane::Raw;

  static constexpr std::size_t kWidth = Lane::kWidth;
  static constexpr std::size_t kSize = 65536;
  /// Columns are taken two cache lines at a time.
  static constexpr std::size_t kLine = 16;
  using ColumnTile = Tile<Lane, kLine / kWidth>;

  static void mix_halves(const TensorPlan& plan, Word* values) {
    const F field(plan.modulus);
    for (std::size_t at = 0; at < kSize; at += kWidth) {
      Value x = F::load(values + at, Lane::kLoose);
      Value y = F::load(values + kSize + at, Lane::kLoose);
      field.add_subtract(x, y);
      F::write(values + at, field.within(x, Lane::kTight));
      F::write(values + kSize + at, field.within(y, Lane::kTight));
    }
  }

  /// Rows lie a power of two apart, which would thrash the cache, so columns are worked on in a copy.
  template <typename Work>
  HETOOL_INLINE static void on_columns(const Butterflies<Lane>& ntt, Word* columns, Ahead& ahead, Work work) {
    ColumnTile tile(ntt, ahead);
    for (std::size_t a = 0; a < 256; ++a) std::memcpy(tile.point(a), columns + 256 * a, kLine * sizeof(Word));
    work(tile);
    for (std::size_t a = 0; a < 256; ++a) std::memcpy(columns + 256 * a, tile.point(a), kLine * sizeof(Word));
  }

  template <bool Forward>
  __attribute__((noinline)) static void spread_columns(const TensorPlan& plan, Word* columns, Ahead& ahead) {
    const Butterflies<Lane> ntt(plan);
    on_columns(ntt, columns, ahead, [&](ColumnTile& tile) HETOOL_INLINE_LAMBDA {
      tile.spread_across([&](std::size_t a, std::size_t b, std::size_t band) HETOOL_INLINE_LAMBDA {
        return Forward ? F::load_canonical(tile.words(a, b, band))
                       : F::load(tile.words(a, b, band), Lane::kRelaxed);
      });
      tile.template along<Lane::kLoose, Lane::kLoose>([&](Value* r, std::size_t node) HETOOL_INLINE_LAMBDA {
        ntt.template spread<16, 4, false>(r, node);
      });
    });
  }

  /// kWidth rows at once, transposed so that each lane holds one.
  __attribute__((noinline)) static void hankel_rows(const TensorPlan& plan, Word* rows, const Word* twist,
                                                    const Word* spectrum, Ahead& ahead) {
    const Butterflies<Lane> ntt(plan);
    const F& field = ntt.field();
    const auto twisted = [&](Raw x, std::size_t b) HETOOL_INLINE_LAMBDA {
      return field.within(field.times_each({x, Lane::kLoose}, twist + b * kWidth), Lane::kTight);
    };
    Tile<Lane> tile(ntt, ahead);
    Raw square[kWidth];
    for (std::size_t b = 0; b < 256; b += kWidth) {
      unroll<kWidth>([&](auto a)
                         HETOOL_INLINE_LAMBDA { square[a] = F::template read<Raw>(rows + 256 * a + b); });
      Lane::transpose(square);
      unroll<kWidth>([&](auto i) HETOOL_INLINE_LAMBDA { *tile.point(b + i) = twisted(square[i], b + i); });
    }

    tile.spread_across(tile.template holding<Lane::kTight>());
    tile.template along<Lane::kLoose, Lane::kTight>([&](Value* r, std::size_t node) HETOOL_INLINE_LAMBDA {
      ntt.template spread<16, 4, false>(r, node);
      unroll<16>([&](auto i) HETOOL_INLINE_LAMBDA {
        r[i] = field.times_each(r[i], spectrum + (16 * node + i) * kWidth);
      });
      ntt.template gather<16, 4, false>(r, node);
    });
    tile.gather_across(tile.template to_hold<Lane::kLoose>());

    for (std::size_t b = 0; b < 256; b += kWidth) {
      unroll<kWidth>([&](auto i) HETOOL_INLINE_LAMBDA { square[i] = twisted(*tile.point(b + i), b + i); });
      Lane::transpose(square);
      unroll<kWidth>([&](auto a) HETOOL_INLINE_LAMBDA { F::write(rows + 256 * a + b, square[a]); });
    }
  }

  template <bool Forward>
  __attribute__((noinline)) static void gather_columns(const TensorPlan& plan, Word* columns, Ahead& ahead) {
    const Butterflies<Lane> ntt(plan);
    on_columns(ntt, columns, ahead, [&](ColumnTile& tile) HETOOL_INLINE_LAMBDA {
      tile.template along<Lane::kTight, Lane::kTight>([&](Value* r, std::size_t node) HETOOL_INLINE_LAMBDA {
        ntt.template gather<16, 4, false>(r, node);
      });
      tile.gather_across([&](std::size_t a, std::size_t b, std::size_t band, Value x) HETOOL_INLINE_LAMBDA {
        if constexpr (Forward)
          F::write(tile.words(a, b, band), ntt.field().to_operand(x));
        else
          F::write(tile.words(a, b, band), ntt.field().to_canonical(x));
      });
    });
  }
};

}  // namespace hetool::kernels
