#pragma once

#include "kernels/conversion.h"
#include "kernels/generic/field.h"
#include "kernels/generic/super_residues.h"

namespace hetool::kernels {

/// Base conversion as a blocked matrix product, flat or hierarchical, with the overflow estimated as in
/// Halevi, Polyakov and Shoup (2019), but in integer fixed point, so that every back end rounds alike.
template <typename Lane>
class BlockConversion {
 public:
  static void convert(const Conversion& job, std::size_t begin, std::size_t end) {
    (job.long_sums ? convert_with_long_sums : convert_with_short_sums)(job, begin, end);
  }

 private:
  using F = Field<Lane>;
  using Words = typename Lane::Words;
  using Raw = typename Lane::Raw;

  static constexpr std::size_t kWidth = Lane::kWidth;
  static constexpr std::size_t kVectors = kBlockWords / kWidth;
  static constexpr std::size_t kStrip = 4;

  /// `prepare(at, next)` reads the sources of a block, and `emit(target, at)` writes one target of it.
  template <typename Prepare, typename Emit>
  HETOOL_INLINE static void for_each_block(const Conversion& job, std::size_t begin, std::size_t end,
                                           Prepare prepare, Emit emit) {
    for (std::size_t at = begin; at < end; at += kBlockWords) {
      // There are more streams than a hardware prefetcher follows.
      const std::size_t next = at + kBlockWords < end ? at + kBlockWords : at;
      prepare(at, next);
      for (std::size_t target = 0; target < job.targets.size(); ++target) {
        prefetch<kBlockWords>(job.out[target] + next);
        if (job.own[target] != nullptr) prefetch<kBlockWords>(job.own[target] + next);
        emit(target, at);
      }
    }
  }

  static void convert_with_short_sums(const Conversion& job, std::size_t begin, std::size_t end) {
    // One row of digits for each source, and a last one for the overflow.
    Raw digits[kMaxConversionSources + 1][kVectors];
    for_each_block(
        job, begin, end,
        [&](std::size_t at, std::size_t next) HETOOL_INLINE_LAMBDA {
          Words fractions[kVectors];
          start_at_half(fractions);
          split(job, 0, job.sources.size(), at, next, digits, fractions);
          take_whole_parts(fractions, digits[job.sources.size()]);
        },
        [&](std::size_t target, std::size_t at) HETOOL_INLINE_LAMBDA { join(job, target, at, digits); });
  }

  static void convert_with_long_sums(const Conversion& job, std::size_t begin, std::size_t end) {
    Raw digits[kMaxConversionSources][kVectors];
    SuperResidues<Lane> residues(job);
    for_each_block(
        job, begin, end,
        [&](std::size_t at, std::size_t next) HETOOL_INLINE_LAMBDA {
          Words fractions[kVectors];
          start_at_half(fractions);
          if (job.rows.empty())
            split(job, 0, job.sources.size(), at, next, residues.lowest_limbs(), fractions);
          for (std::size_t row = 0; row < job.rows.size(); ++row) {
            split(job, row * job.rows[0].sources, job.rows[row].sources, at, next, digits, fractions);
            residues.gather(row, job.rows[row], digits);
          }
          take_whole_parts(fractions, residues.overflow());
        },
        [&](std::size_t target, std::size_t at) HETOOL_INLINE_LAMBDA { join(job, target, at, residues); });
  }

  HETOOL_INLINE static void start_at_half(Words (&fractions)[kVectors]) {
    for (Words& fraction : fractions) fraction = Words{} + (Word{1} << (kFractionBits - 1));
  }

  /// Makes the digits y_j of `count` sources from `first` on, and adds their fractions.
  HETOOL_INLINE static void split(const Conversion& job, std::size_t first, std::size_t count, std::size_t at,
                                  std::size_t next, Raw (*digits)[kVectors], Words (&fractions)[kVectors]) {
    for (std::size_t j = 0; j < count; ++j) {
      const ConversionSource source = job.sources[first + j];
      const F field(source.modulus);
      const Word* in = job.in[first + j];
      prefetch<kBlockWords>(in + next);
      for (std::size_t i = 0; i < kVectors; ++i) {
        const Words digit =
            field.to_canonical(field.times(F::load_canonical(in + at + i * kWidth), source.scale));
        fractions[i] +=
            Lane::multiply_small(digit >> source.fraction_shift, Words{} + source.fraction_weight);
        digits[j][i] = Lane::from_words(digit);
      }
    }
  }

  HETOOL_INLINE static void take_whole_parts(const Words (&fractions)[kVectors], Raw* overflow) {
    for (std::size_t i = 0; i < kVectors; ++i) overflow[i] = Lane::from_words(fractions[i] >> kFractionBits);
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

  HETOOL_INLINE static void join(const Conversion& job, std::size_t index, std::size_t at,
                                 const SuperResidues<Lane>& residues) {
    const ConversionTarget target = job.targets[index];
    const F field(target.modulus);
    const Word* own = job.own[index];
    Word* out = job.out[index] + at;
    residues.weigh(target, [&](std::size_t i, typename F::Value total) HETOOL_INLINE_LAMBDA {
      if (own != nullptr)
        total.raw = field.within(
            field.add(total, field.times(F::load_canonical(own + at + i * kWidth), target.own_scale)),
            total.bound);
      F::write(out + i * kWidth, field.to_canonical(total));
    });
  }
};

}  // namespace hetool::kernels
