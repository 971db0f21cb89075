#pragma once

#include "kernels/backend.h"
#include "kernels/generic/unroll.h"

namespace hetool::kernels {

using Words8 = Word __attribute__((vector_size(64)));

/// Eight unsigned words multiplied in 52 bits, with Harvey's (2014) lazy butterflies. A bound B means a
/// value in [0, B q), and 4 q fits the multiplier.
///
/// `Ifma` supplies the only two instructions that are not plain vector arithmetic: `add_low(sum, a, b)`
/// and `add_high(sum, a, b)` add one half of the 104-bit product of the low 52 bits of a and b.
/// The tests also supply them in software, so that this lane is checked on any CPU.
template <typename Ifma>
class IfmaLane {
 public:
  using Words = Words8;
  using Raw = Words8;
  struct Sum {
    Raw high = {};
    Raw low = {};
  };
  /// Each half has 12 bits to spare.
  using LongSum = Sum;

  static constexpr std::size_t kWidth = 8;
  static constexpr int kMontgomeryBits = 52;
  static constexpr int kCanonical = 1;
  static constexpr int kRelaxed = 2;
  /// Each term is below 2^50 q and so adds q / 4; the reduction adds q.
  static constexpr int kSum = 4;
  static constexpr std::size_t kTermsPerSum = 12;
  static constexpr int kAddLimit = 4;
  static constexpr int kTimesLimit = 4;
  static constexpr int kLoose = 4;
  static constexpr int kTight = 2;

  static Factor factor(const Modulus& modulus, Word constant) {
    return {constant, static_cast<Word>((DoubleWord{constant} << 52) / modulus.value)};
  }
  static Word weight(const Modulus& modulus, Word constant) {
    return static_cast<Word>((DoubleWord{constant} << kMontgomeryBits) % modulus.value);
  }

  HETOOL_INLINE explicit IfmaLane(const Modulus& modulus)
      : prime_(splat(modulus.value)), montgomery_(splat(modulus.montgomery)) {}

  HETOOL_INLINE static Raw splat(Word bits) { return Raw{} + bits; }
  HETOOL_INLINE static Raw from_words(Words words) { return words; }
  HETOOL_INLINE static Words operand_to_words(Raw operand) { return operand; }
  HETOOL_INLINE static Words multiply_small(Words a, Words b) { return Ifma::add_low(Words{}, a, b); }

  /// Swaps the off-diagonal blocks of size 1, 2 and 4 in turn.
  HETOOL_INLINE static void transpose(Raw* square) {
    swap_blocks<1>(square, std::make_index_sequence<kWidth>{});
    swap_blocks<2>(square, std::make_index_sequence<kWidth>{});
    swap_blocks<4>(square, std::make_index_sequence<kWidth>{});
  }

  /// [0, 2 limit) to [0, limit).
  HETOOL_INLINE static Words fold(Words x, Words limit) {
    const Words difference = x - limit;
    return difference < x ? difference : x;
  }

  [[nodiscard]] HETOOL_INLINE Raw subtract(Raw a, Raw b, int b_bound) const {
    return a + multiple(b_bound) - b;
  }

  [[nodiscard]] HETOOL_INLINE Raw relax(Raw x, int /*bound*/) const { return fold(x, multiple(2)); }
  [[nodiscard]] HETOOL_INLINE Raw to_operand(Raw x, int bound) const {
    return fold(bound > kRelaxed ? relax(x, bound) : x, prime_);
  }

  static constexpr int times_bound(int /*bound*/) { return 2; }
  [[nodiscard]] HETOOL_INLINE Raw times(Raw x, int /*bound*/, const Factor& factor) const {
    const Raw quotient = Ifma::add_high(Raw{}, x, splat(factor.quotient));
    return Ifma::add_low(Ifma::add_low(Raw{}, x, splat(factor.value)), quotient, 0 - prime_) & kLow52;
  }

  static constexpr int product_bound(int /*bound*/) { return 2; }
  [[nodiscard]] HETOOL_INLINE Raw product(Raw x, int /*bound*/, Raw weight) const {
    Sum sum;
    accumulate(sum, x, weight);
    return finish(sum);
  }

  HETOOL_INLINE static void accumulate(Sum& sum, Raw a, Raw b) {
    sum.low = Ifma::add_low(sum.low, a, b);
    sum.high = Ifma::add_high(sum.high, a, b);
  }
  [[nodiscard]] HETOOL_INLINE Raw finish(Sum sum) const {
    // The Montgomery multiple fills the low half up to the next multiple of 2^52.
    const Raw multiplier = Ifma::add_low(Raw{}, sum.low, montgomery_);
    return Ifma::add_high(sum.high + ((sum.low + kLow52) >> 52), multiplier, prime_);
  }

  HETOOL_INLINE static Raw take_limb(LongSum& sum) {
    const Raw limb = sum.low & kLow52;
    sum = {.low = sum.high + (sum.low >> 52)};
    return limb;
  }
  HETOOL_INLINE void cancel_limb(LongSum& sum) const { sum = {.low = finish(sum)}; }
  HETOOL_INLINE static Sum shorten(LongSum sum) { return sum; }

 private:
  static constexpr Word kLow52 = (Word{1} << 52) - 1;

  [[nodiscard]] HETOOL_INLINE Raw multiple(int count) const {
    return count == 1 ? prime_ : count == 2 ? prime_ + prime_ : prime_ + prime_ + prime_;
  }

  template <std::size_t Size, std::size_t... Column>
  HETOOL_INLINE static void swap_blocks(Raw* square, std::index_sequence<Column...> /*columns*/) {
    for (std::size_t pair = 0; pair < kWidth / 2; ++pair) {
      const std::size_t row = pair / Size * 2 * Size + pair % Size;
      const Raw top = square[row];
      const Raw bottom = square[row + Size];
      square[row] =
          __builtin_shufflevector(top, bottom, ((Column & Size) != 0 ? kWidth + Column - Size : Column)...);
      square[row + Size] =
          __builtin_shufflevector(top, bottom, ((Column & Size) != 0 ? kWidth + Column : Column + Size)...);
    }
  }

  Raw prime_;
  Raw montgomery_;
};

}  // namespace hetool::kernels
