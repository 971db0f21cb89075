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
  static constexpr std::size_t kLeafWords = 1;
  static constexpr int kPrimeBits = kMaxPrimeBits;
  static constexpr int kMontgomeryBits = 52;
  static constexpr int kCanonical = 1;
  static constexpr int kRelaxed = 2;
  /// Each term is below 2^50 q and so adds q / 4; the reduction adds q.
  static constexpr int kSum = 4;
  static constexpr std::size_t kTermsPerSum = 12;
  static constexpr std::size_t kTermsPerRelaxedSum = 4;
  static constexpr int kAddLimit = 4;
  static constexpr int kTimesLimit = 4;
  static constexpr int kLoose = 4;
  static constexpr int kTight = 2;

  /// The multiplier only adds, so x c is taken as x + x (c - 1), which needs no register of zeros.
  static Factor factor(const Modulus& modulus, Word constant) {
    return {constant - 1, static_cast<Word>((DoubleWord{constant} << 52) / modulus.value)};
  }
  static Word weight(const Modulus& modulus, Word constant) {
    return static_cast<Word>((DoubleWord{constant} << kMontgomeryBits) % modulus.value);
  }

  HETOOL_INLINE explicit IfmaLane(const Modulus& modulus)
      : prime_(splat(modulus.value)),
        montgomery_(splat(modulus.montgomery - 1)),
        inverse_(splat(0 - modulus.montgomery - 1)) {}

  HETOOL_INLINE static Raw splat(Word bits) { return Raw{} + bits; }
  HETOOL_INLINE static Raw from_words(Words words) { return words; }
  HETOOL_INLINE static Words operand_to_words(Raw operand) { return operand; }
  HETOOL_INLINE static Words add_small_product(Words sum, Words a, Words b) {
    return Ifma::add_low(sum, a, b);
  }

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

  /// In this order, a fold that follows finds its difference ready.
  [[nodiscard]] HETOOL_INLINE Raw subtract(Raw a, Raw b, int b_bound) const {
    return a - b + multiple(b_bound);
  }

  [[nodiscard]] HETOOL_INLINE Raw relax(Raw x, int /*bound*/) const { return fold(x, multiple(2)); }
  [[nodiscard]] HETOOL_INLINE Raw to_operand(Raw x, int bound) const {
    return fold(bound > kRelaxed ? relax(x, bound) : x, prime_);
  }

  static constexpr int times_bound(int /*bound*/) { return 2; }
  [[nodiscard]] HETOOL_INLINE Raw times(Raw x, int /*bound*/, const Factor& factor) const {
    return mask(times_unmasked(x, factor));
  }
  HETOOL_INLINE static Raw mask(Raw x) { return x & kLow52; }
  /// Right only in the bits that a multiplication reads.
  [[nodiscard]] HETOOL_INLINE Raw times_unmasked(Raw x, const Factor& factor) const {
    const Raw quotient = Ifma::add_high(Raw{}, x, splat(factor.quotient));
    return Ifma::add_low(Ifma::add_low(x, x, splat(factor.value)), quotient, 0 - prime_);
  }

  static constexpr int product_bound(int /*bound*/) { return 2; }
  [[nodiscard]] HETOOL_INLINE Raw product(Raw x, int /*bound*/, Raw weight) const {
    // With the multiple of q that has the same low half, only the high halves need be subtracted.
    const Raw low = Ifma::add_low(Raw{}, x, weight);
    const Raw multiplier = Ifma::add_low(low, low, inverse_);
    return Ifma::add_high(prime_, x, weight) - Ifma::add_high(Raw{}, multiplier, prime_);
  }

  HETOOL_INLINE static void accumulate(Sum& sum, Raw a, Raw b) {
    sum.low = Ifma::add_low(sum.low, a, b);
    sum.high = Ifma::add_high(sum.high, a, b);
  }
  [[nodiscard]] HETOOL_INLINE Raw finish(Sum sum) const {
    // The Montgomery multiple fills the low half up to the next multiple of 2^52.
    const Raw high = sum.high + ((sum.low + kLow52) >> 52);
    return Ifma::add_high(high, Ifma::add_low(sum.low, sum.low, montgomery_), prime_);
  }

  /// Its low half has room for a few hundred more to be taken from it.
  HETOOL_INLINE static Sum negated_sum(DoubleWord value) {
    constexpr Word kBorrowed = 256;
    return {splat(0 - kBorrowed - static_cast<Word>(value >> 52)),
            splat((kBorrowed << 52) - (static_cast<Word>(value) & kLow52))};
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
  /// -1 / q and 1 / q, each less one as a factor is.
  Raw montgomery_;
  Raw inverse_;
};

}  // namespace hetool::kernels
