#pragma once

#include <algorithm>

#include "kernels/conversion.h"
#include "kernels/generic/field.h"

namespace hetool::kernels {

/// The super-residues of one block, for the fast hierarchical base extension (Vollmer, Bigou and Tisserand
/// 2023, Algorithm 1). Without rows, each digit is a super-residue of one limb.
///
/// The paper reduces each super-residue modulo each target, and then weighs it. Here the limbs of one rank
/// are weighed and added over all rows, and Horner's rule joins the ranks. That takes one reduction for each
/// rank instead of two for each row, and no table of the powers of the radix.
///
/// For this a lane type gives `LongSum`, an exact sum of products of a limb and a residue, and:
///   take_limb             removes the lowest limb of such a sum and returns it
///   cancel_limb, shorten  in a Montgomery lane: divide it by the radix modulo q; make a `Sum` of the result
///   times_radix           in any other: from within kRelaxed to within kRelaxed
template <typename Lane>
class SuperResidues {
 public:
  using Raw = typename Lane::Raw;
  using Value = typename Field<Lane>::Value;
  static constexpr std::size_t kVectors = kBlockWords / Lane::kWidth;
  using Block = Raw[kVectors];

  HETOOL_INLINE explicit SuperResidues(const Conversion& job)
      : height_(job.rows.empty() ? job.sources.size() : job.rows.size()),
        ranks_(job.rows.empty() ? 1 : job.rows[0].limbs) {
    heights_[0] = height_;
    for (std::size_t row = 0; row < job.rows.size(); ++row)
      for (std::size_t rank = 1; rank < job.rows[row].limbs; ++rank) heights_[rank] = row + 1;
  }

  [[nodiscard]] HETOOL_INLINE Block* lowest_limbs() { return limbs_ + start(0); }
  [[nodiscard]] HETOOL_INLINE Block& overflow() { return lowest_limbs()[height_]; }

  /// Lines 5 to 7, from the digits y_j of that row.
  HETOOL_INLINE void gather(std::size_t index, const ConversionRow row, const Block* digits) {
    for (std::size_t first = 0; first < kVectors; first += kStrip) {
      LongSum sums[kStrip];
      for (std::size_t rank = 0; rank < row.limbs; ++rank) {
        if (rank < row.cofactor_limbs)
          accumulate(sums, digits, first, row.sources, [&](std::size_t j) HETOOL_INLINE_LAMBDA {
            return Lane::from_words(typename Lane::Words{} + row.cofactors[rank * row.sources + j]);
          });
        Raw* limbs = limbs_[start(rank) + index] + first;
        unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA { limbs[i] = Lane::take_limb(sums[i]); });
      }
    }
  }

  /// Lines 8 to 12 and the overflow, for one target. Calls `store(i, value)` for each vector of the block.
  template <typename Store>
  HETOOL_INLINE void weigh(const ConversionTarget& target, Store store) const {
    for (std::size_t first = 0; first < kVectors; first += kStrip) {
      Raw totals[kStrip] = {};
      if constexpr (Lane::kMontgomeryBits != 0)
        weigh_upward(target, first, totals);
      else
        weigh_downward(target, first, totals);
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
        store(first + i, Value{totals[i], Lane::kRelaxed});
      });
    }
  }

 private:
  using LongSum = typename Lane::LongSum;

  /// As many sums as the registers hold, which hides the latency of their reductions.
  static constexpr std::size_t kStrip = std::max<std::size_t>(4, Lane::kWidth);

  [[nodiscard]] HETOOL_INLINE std::size_t start(std::size_t rank) const {
    return (ranks_ - 1 - rank) * height_;
  }

  template <typename Constant>
  HETOOL_INLINE static void accumulate(LongSum (&sums)[kStrip], const Block* values, std::size_t first,
                                       std::size_t terms, Constant constant) {
    for (std::size_t term = 0; term < terms; ++term)
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
        Lane::accumulate(sums[i], values[term][first + i], constant(term));
      });
  }

  /// Montgomery's reduction divides by the radix, so the lowest rank goes first.
  HETOOL_INLINE void weigh_upward(const ConversionTarget& target, std::size_t first,
                                  Raw (&totals)[kStrip]) const {
    const Lane lane(target.modulus);
    const auto weight = [&](std::size_t row)
                            HETOOL_INLINE_LAMBDA { return Lane::splat(target.weights[row]); };
    LongSum sums[kStrip];
    for (std::size_t rank = 0; rank < ranks_; ++rank) {
      accumulate(sums, limbs_ + start(rank), first, heights_[rank], weight);
      unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA { lane.cancel_limb(sums[i]); });
    }
    // With the overflow's term a sum is below 2^9 q, which one more reduction brings within 2 q.
    unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA {
      typename Lane::Sum sum = Lane::shorten(sums[i]);
      Lane::accumulate(sum, limbs_[start(0) + height_][first + i], weight(height_));
      totals[i] = lane.finish(sum);
    });
  }

  HETOOL_INLINE void weigh_downward(const ConversionTarget& target, std::size_t first,
                                    Raw (&totals)[kStrip]) const {
    const Lane lane(target.modulus);
    const Field<Lane> field(target.modulus);
    for (std::size_t rank = ranks_; rank-- > 0;) {
      const Block* limbs = limbs_ + start(rank);
      field.add_products(
          totals, rank == 0 ? height_ + 1 : heights_[rank],
          [&](std::size_t row, std::size_t i) HETOOL_INLINE_LAMBDA { return limbs[row][first + i]; },
          [&](std::size_t row, std::size_t)
              HETOOL_INLINE_LAMBDA { return Lane::splat(target.weights[row]); });
      if (rank > 0)
        unroll<kStrip>([&](auto i) HETOOL_INLINE_LAMBDA { totals[i] = lane.times_radix(totals[i]); });
    }
  }

  /// Each row's limb of the highest rank, and so on down to the lowest, which the overflow follows.
  Block limbs_[kMaxConversionLimbs + 1];
  /// How many rows have a limb of each rank.
  std::size_t heights_[kMaxConversionSources + 1];
  std::size_t height_;
  std::size_t ranks_;
};

}  // namespace hetool::kernels
