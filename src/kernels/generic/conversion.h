#pragma once

#include "kernels/conversion.h"
#include "kernels/generic/field.h"
#include "kernels/generic/paired_sums.h"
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

  static void split_only(const Conversion& job, std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; at += kBlockWords) {
      Words fractions[kVectors];
      start_at_half(fractions);
      split(job, 0, job.sources.size(), at, fractions,
            [&](std::size_t j, std::size_t i, Words digit)
                HETOOL_INLINE_LAMBDA { F::write(job.out[j] + at + i * kWidth, digit); });
      for (std::size_t i = 0; i < kVectors; ++i)
        F::write(job.out.back() + at + i * kWidth, fractions[i] >> kFractionBits);
    }
  }

 private:
  using F = Field<Lane>;
  using Words = typename Lane::Words;
  using Raw = typename Lane::Raw;

  static constexpr std::size_t kWidth = Lane::kWidth;
  static constexpr std::size_t kVectors = kBlockWords / kWidth;
  static constexpr std::size_t kStrip = 4;

  /// Calls `emit(target, own, out)` with the block at `at` of each target. `own` may be null.
  template <typename Emit>
  HETOOL_INLINE static void for_each_target(const Conversion& job, std::size_t at, Emit emit) {
    std::size_t fetched = 0;
    for (std::size_t index = 0; index < job.targets.size(); ++index) {
      const Word* own = job.own[index] != nullptr ? job.own[index] + at : nullptr;
      // There are more streams than a hardware prefetcher follows, and memory is best asked at an even pace.
      for (; fetched * job.targets.size() < (index + 1) * job.in.size(); ++fetched) {
        prefetch<kBlockWords>(job.in[fetched] + at + kBlockWords);
        if (!job.addends.empty()) prefetch<kBlockWords>(job.addends[fetched] + at + kBlockWords);
        if (!job.sums.empty()) prefetch<kBlockWords>(job.sums[fetched] + at + kBlockWords);
      }
      prefetch<kBlockWords>(job.out[index] + at + kBlockWords);
      if (own != nullptr && own != job.out[index] + at) prefetch<kBlockWords>(own + kBlockWords);
      emit(job.targets[index], own, job.out[index] + at);
    }
  }

  static void convert_with_short_sums(const Conversion& job, std::size_t begin, std::size_t end) {
    // One row of digits for each source, and a last one for the overflow.
    Raw digits[kMaxConversionSources + 1][kVectors];
    const std::size_t terms = job.sources.size() + 1;
    for (std::size_t at = begin; at < end; at += kBlockWords) {
      Words fractions[kVectors];
      start_at_half(fractions);
      split(job, 0, job.sources.size(), at, fractions, into(digits));
      take_whole_parts(fractions, digits[job.sources.size()]);
      if constexpr (requires { Lane::negated_sum; }) {
        const PairedSums<Lane> sums(digits, terms);
        for_each_target(job, at, [&](auto... target) HETOOL_INLINE_LAMBDA { sums.join(target...); });
      } else {
        for_each_target(job, at,
                        [&](auto... target) HETOOL_INLINE_LAMBDA { join(target..., digits, terms); });
      }
    }
  }

  static void convert_with_long_sums(const Conversion& job, std::size_t begin, std::size_t end) {
    Raw digits[kMaxConversionSources][kVectors];
    SuperResidues<Lane> residues(job);
    for (std::size_t at = begin; at < end; at += kBlockWords) {
      Words fractions[kVectors];
      start_at_half(fractions);
      if (job.rows.empty()) split(job, 0, job.sources.size(), at, fractions, into(residues.lowest_limbs()));
      for (std::size_t row = 0; row < job.rows.size(); ++row) {
        split(job, row * job.rows[0].sources, job.rows[row].sources, at, fractions, into(digits));
        residues.gather(row, job.rows[row], digits);
      }
      take_whole_parts(fractions, residues.overflow());
      for_each_target(job, at, [&](auto... target) HETOOL_INLINE_LAMBDA { join(target..., residues); });
    }
  }

  HETOOL_INLINE static void start_at_half(Words (&fractions)[kVectors]) {
    for (Words& fraction : fractions) fraction = Words{} + (Word{1} << (kFractionBits - 1));
  }

  HETOOL_INLINE static auto into(Raw (*digits)[kVectors]) {
    return [digits](std::size_t j, std::size_t i, Words digit)
               HETOOL_INLINE_LAMBDA { digits[j][i] = Lane::from_words(digit); };
  }

  /// Makes the digits y_j of `count` sources from `first` on, and adds their fractions.
  template <typename Store>
  HETOOL_INLINE static void split(const Conversion& job, std::size_t first, std::size_t count, std::size_t at,
                                  Words (&fractions)[kVectors], Store store) {
    for (std::size_t j = 0; j < count; ++j) {
      const ConversionSource source = job.sources[first + j];
      const F field(source.modulus);
      const Word* in = job.in[first + j] + at;
      alignas(Words) Word unkept[kBlockWords];
      if (!job.addends.empty()) {
        const Word* addend = job.addends[first + j] + at;
        Word* sum = job.sums.empty() ? unkept : job.sums[first + j] + at;
        for (std::size_t i = 0; i < kBlockWords; i += kWidth)
          F::write(sum + i, Lane::fold(F::template read<Words>(in + i) + F::template read<Words>(addend + i),
                                       Words{} + source.modulus.value));
        in = sum;
      }
      for (std::size_t i = 0; i < kVectors; ++i) {
        const Words digit = field.to_canonical(field.times(F::load_canonical(in + i * kWidth), source.scale));
        fractions[i] = Lane::add_small_product(fractions[i], digit >> source.fraction_shift,
                                               Words{} + source.fraction_weight);
        store(j, i, digit);
      }
    }
  }

  HETOOL_INLINE static void take_whole_parts(const Words (&fractions)[kVectors], Raw* overflow) {
    for (std::size_t i = 0; i < kVectors; ++i) overflow[i] = Lane::from_words(fractions[i] >> kFractionBits);
  }

  HETOOL_INLINE static void join(const ConversionTarget& target, const Word* own, Word* out,
                                 const Raw (*digits)[kVectors], std::size_t terms) {
    const F field(target.modulus);
    for (std::size_t first = 0; first < kVectors; first += kStrip) {
      const auto digit = [&](std::size_t term, std::size_t i)
                             HETOOL_INLINE_LAMBDA { return digits[term][first + i]; };
      const auto weight = [&](std::size_t term, std::size_t)
                              HETOOL_INLINE_LAMBDA { return Lane::splat(target.weights[term]); };
      Raw totals[kStrip];
      if (own == nullptr) {
        field.sum_products(totals, terms, digit, weight);
      } else {
        unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
          totals[i] = field.within(
              field.times(F::load_canonical(own + (first + i) * kWidth), target.own_scale), Lane::kRelaxed);
        });
        field.add_products(totals, terms, digit, weight);
      }
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
        F::write(out + (first + i) * kWidth, field.to_canonical({totals[i], Lane::kRelaxed}));
      });
    }
  }

  HETOOL_INLINE static void join(const ConversionTarget& target, const Word* own, Word* out,
                                 const SuperResidues<Lane>& residues) {
    const F field(target.modulus);
    residues.weigh(target, [&](std::size_t i, typename F::Value total) HETOOL_INLINE_LAMBDA {
      if (own != nullptr)
        total.raw =
            field.within(field.add(total, field.times(F::load_canonical(own + i * kWidth), target.own_scale)),
                         total.bound);
      F::write(out + i * kWidth, field.to_canonical(total));
    });
  }
};

}  // namespace hetool::kernels
