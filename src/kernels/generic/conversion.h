#pragma once

#include "kernels/conversion.h"
#include "kernels/generic/field.h"

namespace hetool::kernels {

/// Base conversion as a blocked matrix product, with the overflow estimated as in Halevi, Polyakov and
/// Shoup (2019), but in integer fixed point, so that every back end rounds alike.
template <typename Lane>
class BlockConversion {
 public:
  static void convert(const Conversion& job, std::size_t begin, std::size_t end) {
    Raw digits[kMaxConversionSources + 1][kVectors];
    for (std::size_t at = begin; at < end; at += kBlockWords) {
      // There are more streams than a hardware prefetcher follows.
      const std::size_t next = at + kBlockWords < end ? at + kBlockWords : at;
      split(job, at, next, digits);
      for (std::size_t target = 0; target < job.targets.size(); ++target) {
        prefetch<kBlockWords>(job.out[target] + next);
        if (job.own[target] != nullptr) prefetch<kBlockWords>(job.own[target] + next);
        join(job, target, at, digits);
      }
    }
  }

 private:
  using F = Field<Lane>;
  using Words = typename Lane::Words;
  using Raw = typename Lane::Raw;

  static constexpr std::size_t kWidth = Lane::kWidth;
  static constexpr std::size_t kVectors = kBlockWords / kWidth;
  static constexpr std::size_t kStrip = 4;

  /// One row of digits for each source, and a last one for the overflow.
  HETOOL_INLINE static void split(const Conversion& job, std::size_t at, std::size_t next,
                                  Raw (*digits)[kVectors]) {
    Words fractions[kVectors];
    for (Words& fraction : fractions) fraction = Words{} + (Word{1} << (kFractionBits - 1));
    for (std::size_t j = 0; j < job.sources.size(); ++j) {
      const ConversionSource source = job.sources[j];
      const F field(source.modulus);
      const Word* in = job.in[j];
      prefetch<kBlockWords>(in + next);
      for (std::size_t i = 0; i < kVectors; ++i) {
        const Words digit =
            field.to_canonical(field.times(F::load_canonical(in + at + i * kWidth), source.scale));
        fractions[i] +=
            Lane::multiply_small(digit >> source.fraction_shift, Words{} + source.fraction_weight);
        digits[j][i] = Lane::from_words(digit);
      }
    }
    for (std::size_t i = 0; i < kVectors; ++i)
      digits[job.sources.size()][i] = Lane::from_words(fractions[i] >> kFractionBits);
  }

  HETOOL_INLINE static void join(const Conversion& job, std::size_t index, std::size_t at,
                                 const Raw (*digits)[kVectors]) {
    const ConversionTarget target = job.targets[index];
    const F field(target.modulus);
    const Word* own = job.own[index];
    Word* out = job.out[index] + at;
    const std::size_t terms = job.sources.size() + 1;
    for (std::size_t first = 0; first < kVectors; first += kStrip) {
      Raw totals[kStrip] = {};
      if (own != nullptr)
        unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
          totals[i] =
              field.within(field.times(F::load_canonical(own + at + (first + i) * kWidth), target.own_scale),
                           Lane::kRelaxed);
        });
      field.add_products(
          totals, terms,
          [&](std::size_t term, std::size_t i) HETOOL_INLINE_LAMBDA { return digits[term][first + i]; },
          [&](std::size_t term, std::size_t)
              HETOOL_INLINE_LAMBDA { return Lane::splat(target.weights[term]); });
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
        F::write(out + (first + i) * kWidth, field.to_canonical({totals[i], Lane::kRelaxed}));
      });
    }
  }
};

}  // namespace hetool::kernels
