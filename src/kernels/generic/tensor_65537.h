#pragma once

#include "kernels/generic/butterflies.h"

namespace hetool::kernels {

/// The tensor transform for rings whose last axis is 65537, in one half or, with the axis 3, in two.
/// The Hankel matrix of size 65536 is applied to a 256 by 256 array: down the columns, along the twisted
/// rows and back, and up the columns.
template <typename Lane>
class Tensor65537 {
 public:
  template <bool Forward>
  static void transform(const TensorPlan& plan, Word* values, std::size_t halves) {
    for (std::size_t half = 0; half < halves; ++half)
      for (std::size_t b = 0; b < 256; b += kLine) spread_columns<Forward>(plan, values + half * kSize + b);
    if (halves == 2) mix_halves(plan, values);
    for (std::size_t at = 0; at < halves * kSize; at += 256 * kWidth)
      hankel_rows(plan, values + at, plan.twist + at % kSize, plan.spectrum + at);
    if (halves == 2) mix_halves(plan, values);
    for (std::size_t half = 0; half < halves; ++half)
      for (std::size_t b = 0; b < 256; b += kLine) gather_columns<Forward>(plan, values + half * kSize + b);
  }

 private:
  using F = Field<Lane>;
  using Value = typename F::Value;
  using Raw = typename Lane::Raw;

  static constexpr std::size_t kWidth = Lane::kWidth;
  static constexpr std::size_t kSize = 65536;
  /// Columns are taken two cache lines at a time.
  static constexpr std::size_t kLine = 16;
  static constexpr std::size_t kBands = kLine / kWidth;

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

  template <bool Forward>
  __attribute__((noinline)) static void spread_columns(const TensorPlan& plan, Word* columns) {
    const Butterflies<Lane> ntt(plan);
    const F& field = ntt.field();
    Raw tile[256][kBands];
    for (std::size_t a = 0; a < 256; ++a) std::memcpy(tile[a], columns + 256 * a, sizeof tile[a]);

    for (std::size_t j = 0; j < 16; ++j)
      for (std::size_t band = 0; band < kBands; ++band)
        in_registers<Value, 16>(
            [&](std::size_t i) HETOOL_INLINE_LAMBDA {
              const auto* from = reinterpret_cast<const Word*>(&tile[16 * i + j][band]);
              return Forward ? F::load_canonical(from) : F::load(from, Lane::kRelaxed);
            },
            [&](Value* r) HETOOL_INLINE_LAMBDA { ntt.template spread<16, 4, true>(r); },
            [&](std::size_t i, Value x)
                HETOOL_INLINE_LAMBDA { tile[16 * i + j][band] = field.within(x, Lane::kLoose); });

    for (std::size_t node = 0; node < 16; ++node)
      for (std::size_t band = 0; band < kBands; ++band)
        in_registers<Value, 16>(
            [&](std::size_t i) HETOOL_INLINE_LAMBDA {
              return Value{tile[16 * node + i][band], Lane::kLoose};
            },
            [&](Value* r) HETOOL_INLINE_LAMBDA { ntt.template spread<16, 4, false>(r, node); },
            [&](std::size_t i, Value x)
                HETOOL_INLINE_LAMBDA { tile[16 * node + i][band] = field.within(x, Lane::kLoose); });
    for (std::size_t a = 0; a < 256; ++a) std::memcpy(columns + 256 * a, tile[a], sizeof tile[a]);
  }

  /// kWidth rows at once, transposed so that each lane holds one.
  __attribute__((noinline)) static void hankel_rows(const TensorPlan& plan, Word* rows, const Word* twist,
                                                    const Word* spectrum) {
    const Butterflies<Lane> ntt(plan);
    const F& field = ntt.field();
    Raw tile[256];
    for (std::size_t b = 0; b < 256; b += kWidth) {
      unroll<kWidth>([&](auto a)
                         HETOOL_INLINE_LAMBDA { tile[b + a] = F::template read<Raw>(rows + 256 * a + b); });
      Lane::transpose(tile + b);
      unroll<kWidth>([&](auto i) HETOOL_INLINE_LAMBDA {
        tile[b + i] = field.within(field.times_each({tile[b + i], Lane::kLoose}, twist + (b + i) * kWidth),
                                   Lane::kTight);
      });
    }

    for (std::size_t j = 0; j < 16; ++j)
      in_registers<Value, 16>(
          [&](std::size_t i) HETOOL_INLINE_LAMBDA {
            return Value{tile[16 * i + j], Lane::kTight};
          },
          [&](Value* r) HETOOL_INLINE_LAMBDA { ntt.template spread<16, 4, true>(r); },
          [&](std::size_t i, Value x)
              HETOOL_INLINE_LAMBDA { tile[16 * i + j] = field.within(x, Lane::kLoose); });

    for (std::size_t node = 0; node < 16; ++node)
      in_registers<Value, 16>(
          [&](std::size_t i) HETOOL_INLINE_LAMBDA {
            return Value{tile[16 * node + i], Lane::kLoose};
          },
          [&](Value* r) HETOOL_INLINE_LAMBDA {
            ntt.template spread<16, 4, false>(r, node);
            unroll<16>([&](auto i) HETOOL_INLINE_LAMBDA {
              r[i] = field.times_each(r[i], spectrum + (16 * node + i) * kWidth);
            });
            ntt.template gather<16, 4, false>(r, node);
          },
          [&](std::size_t i, Value x)
              HETOOL_INLINE_LAMBDA { tile[16 * node + i] = field.within(x, Lane::kTight); });

    for (std::size_t j = 0; j < 16; ++j)
      in_registers<Value, 16>(
          [&](std::size_t i) HETOOL_INLINE_LAMBDA {
            return Value{tile[16 * i + j], Lane::kTight};
          },
          [&](Value* r) HETOOL_INLINE_LAMBDA { ntt.template gather<16, 4, true>(r); },
          [&](std::size_t i, Value x)
              HETOOL_INLINE_LAMBDA { tile[16 * i + j] = field.within(x, Lane::kLoose); });

    for (std::size_t b = 0; b < 256; b += kWidth) {
      unroll<kWidth>([&](auto i) HETOOL_INLINE_LAMBDA {
        tile[b + i] = field.within(field.times_each({tile[b + i], Lane::kLoose}, twist + (b + i) * kWidth),
                                   Lane::kTight);
      });
      Lane::transpose(tile + b);
      unroll<kWidth>([&](auto a) HETOOL_INLINE_LAMBDA { F::write(rows + 256 * a + b, tile[b + a]); });
    }
  }

  template <bool Forward>
  __attribute__((noinline)) static void gather_columns(const TensorPlan& plan, Word* columns) {
    const Butterflies<Lane> ntt(plan);
    const F& field = ntt.field();
    Raw tile[256][kBands];
    for (std::size_t a = 0; a < 256; ++a) std::memcpy(tile[a], columns + 256 * a, sizeof tile[a]);

    for (std::size_t node = 0; node < 16; ++node)
      for (std::size_t band = 0; band < kBands; ++band)
        in_registers<Value, 16>(
            [&](std::size_t i) HETOOL_INLINE_LAMBDA {
              return Value{tile[16 * node + i][band], Lane::kTight};
            },
            [&](Value* r) HETOOL_INLINE_LAMBDA { ntt.template gather<16, 4, false>(r, node); },
            [&](std::size_t i, Value x)
                HETOOL_INLINE_LAMBDA { tile[16 * node + i][band] = field.within(x, Lane::kTight); });

    for (std::size_t j = 0; j < 16; ++j)
      for (std::size_t band = 0; band < kBands; ++band)
        in_registers<Value, 16>(
            [&](std::size_t i) HETOOL_INLINE_LAMBDA {
              return Value{tile[16 * i + j][band], Lane::kTight};
            },
            [&](Value* r) HETOOL_INLINE_LAMBDA { ntt.template gather<16, 4, true>(r); },
            [&](std::size_t i, Value x) HETOOL_INLINE_LAMBDA {
              auto* to = reinterpret_cast<Word*>(&tile[16 * i + j][band]);
              if constexpr (Forward)
                F::write(to, field.to_operand(x));
              else
                F::write(to, field.to_canonical(x));
            });
    for (std::size_t a = 0; a < 256; ++a) std::memcpy(columns + 256 * a, tile[a], sizeof tile[a]);
  }
};

}  // namespace hetool::kernels
