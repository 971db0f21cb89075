#pragma once

#include "kernels/conversion.h"
#include "kernels/generic/field.h"

namespace hetool::kernels {

/// The weighted sums of one block of a flat conversion, with half the products (Winograd 1968):
///
///   y0 w0 + y1 w1 = (y0 + w1) (y1 + w0) - y0 y1 - w0 w1,
///
/// where y0 y1 is the same for every target, and w0 w1 for every position. It is for a lane whose multiplier
/// has room for such sums of two, and whose `Sum` keeps its halves apart.
template <typename Lane>
class PairedSums {
 public:
  using Raw = typename Lane::Raw;
  static constexpr std::size_t kVectors = kBlockWords / Lane::kWidth;
  using Block = Raw[kVectors];

  /// The last of the terms is the overflow.
  HETOOL_INLINE PairedSums(const Block* digits, std::size_t terms) : digits_(digits), terms_(terms) {
    Sum sums[kVectors];
    for (std::size_t j = 0; j + 1 < terms; j += 2)
      unroll<kVectors>(
          [&](auto i) HETOOL_INLINE_LAMBDA { Lane::accumulate(sums[i], digits[j][i], digits[j + 1][i]); });
    unroll<kVectors>([&](auto i) HETOOL_INLINE_LAMBDA { digit_products_[i] = sums[i]; });
  }

  /// `own` may be null.
  HETOOL_INLINE void join(const ConversionTarget& target, const Word* own, Word* out) const {
    const Lane lane(target.modulus);
    const Word* weights = target.weights;
    const Sum start = Lane::negated_sum(target.weight_products);
    Sum sums[kVectors];
    unroll<kVectors>([&](auto i) HETOOL_INLINE_LAMBDA {
      sums[i] = {start.high - digit_products_[i].high, start.low - digit_products_[i].low};
    });
    const auto add = [&](auto left, auto right) HETOOL_INLINE_LAMBDA {
      unroll<kVectors>([&](auto i) HETOOL_INLINE_LAMBDA { Lane::accumulate(sums[i], left(i), right(i)); });
    };
    const auto add_alone = [&](auto values, Word weight) HETOOL_INLINE_LAMBDA {
      add(values, [weight](std::size_t) HETOOL_INLINE_LAMBDA { return Lane::splat(weight); });
    };

    std::size_t j = 0;
    for (; j + 1 < terms_; j += 2)
      add([&](std::size_t i) HETOOL_INLINE_LAMBDA { return digits_[j][i] + weights[j + 1]; },
          [&](std::size_t i) HETOOL_INLINE_LAMBDA { return digits_[j + 1][i] + weights[j]; });
    if (j < terms_) add_alone([&](std::size_t i) HETOOL_INLINE_LAMBDA { return digits_[j][i]; }, weights[j]);
    if (own != nullptr)
      add_alone([own](std::size_t i)
                    HETOOL_INLINE_LAMBDA { return F::template read<Raw>(own + i * Lane::kWidth); },
                target.own_weight);

    Raw totals[kVectors];
    unroll<kVectors>([&](auto i) HETOOL_INLINE_LAMBDA { totals[i] = lane.finish(sums[i]); });
    // Each four terms add q to the bound, the overflow apart, and the reduction adds one more.
    const std::size_t full_terms = own != nullptr ? terms_ : terms_ - 1;
    Word limit = target.modulus.value;
    for (std::size_t covered = 2; 4 * covered < full_terms + 4; covered *= 2) limit *= 2;
    for (; limit >= target.modulus.value; limit /= 2)
      unroll<kVectors>([&](auto i)
                           HETOOL_INLINE_LAMBDA { totals[i] = Lane::fold(totals[i], Lane::splat(limit)); });
    unroll<kVectors>([&](auto i) HETOOL_INLINE_LAMBDA { F::write(out + i * Lane::kWidth, totals[i]); });
  }

 private:
  using F = Field<Lane>;
  using Sum = typename Lane::Sum;

  const Block* digits_;
  std::size_t terms_;
  Sum digit_products_[kVectors];
};

}  // namespace hetool::kernels
