#pragma once

#include <algorithm>

#include "kernels/backend.h"

namespace hetool::kernels {

/// One unsigned word. A bound B means a value in [0, B q). `Primes::kBits` is the most that a prime has,
/// which leaves the rest of the word to lazy sums.
template <typename Primes>
class WordLane {
 public:
  using Words = Word;
  using Raw = Word;
  struct Sum {
    DoubleWord total = 0;
  };
  struct LongSum {
    DoubleWord total = 0;
    /// Only wide primes reach it.
    Word top = 0;
  };

  static constexpr std::size_t kWidth = 1;
  static constexpr std::size_t kLeafWords = 1;
  static constexpr int kPrimeBits = Primes::kBits;
  static constexpr int kMontgomeryBits = 64;
  static constexpr int kCanonical = 1;
  static constexpr int kRelaxed = 2;
  static constexpr int kSum = 2;
  static constexpr std::size_t kTermsPerSum = std::min(1024, 1 << (64 - Primes::kBits));
  static constexpr std::size_t kTermsPerRelaxedSum = kTermsPerSum;
  static constexpr int kAddLimit = std::min(1 << 13, 1 << (64 - Primes::kBits));
  static constexpr int kTimesLimit = kAddLimit;
  static constexpr int kLoose = std::min(256, kAddLimit);
  static constexpr int kTight = std::min(64, kAddLimit / 2);

  static Factor factor(const Modulus& modulus, Word constant) {
    return {constant, static_cast<Word>((DoubleWord{constant} << 64) / modulus.value)};
  }
  static Word weight(const Modulus& modulus, Word constant) {
    return static_cast<Word>((DoubleWord{constant} << kMontgomeryBits) % modulus.value);
  }

  explicit WordLane(const Modulus& modulus)
      : prime_(modulus.value), montgomery_(modulus.montgomery), barrett_(modulus.barrett) {}

  static Raw splat(Word bits) { return bits; }
  static Raw from_words(Words words) { return words; }
  static Words operand_to_words(Raw operand) { return operand; }
  static Words add_small_product(Words sum, Words a, Words b) { return sum + a * b; }
  static void transpose(Raw* /*square*/) {}

  /// [0, 2 limit) to [0, limit).
  static Words fold(Words x, Words limit) {
    const Word difference = x - limit;
    return difference + (limit & (0 - (difference >> 63)));
  }

  [[nodiscard]] Raw subtract(Raw a, Raw b, int b_bound) const { return a + b_bound * prime_ - b; }

  [[nodiscard]] Raw relax(Raw x, int bound) const {
    return bound <= 4 ? fold(x, 2 * prime_) : x - high(x, barrett_) * prime_;
  }
  [[nodiscard]] Raw to_operand(Raw x, int bound) const {
    return fold(bound > kRelaxed ? relax(x, bound) : x, prime_);
  }

  static constexpr int times_bound(int /*bound*/) { return 2; }
  [[nodiscard]] Raw times(Raw x, int /*bound*/, const Factor& factor) const {
    return x * factor.value - high(x, factor.quotient) * prime_;
  }

  static constexpr int product_bound(int /*bound*/) { return 2; }
  [[nodiscard]] Raw product(Raw x, int /*bound*/, Raw weight) const {
    return finish({DoubleWord{x} * weight});
  }

  static void accumulate(Sum& sum, Raw a, Raw b) { sum.total += DoubleWord{a} * b; }
  [[nodiscard]] Raw finish(Sum sum) const {
    const Word multiple = static_cast<Word>(sum.total) * montgomery_;
    return static_cast<Word>((sum.total + DoubleWord{multiple} * prime_) >> 64);
  }

  static void accumulate(LongSum& sum, Raw a, Raw b) {
    const bool carry = __builtin_add_overflow(sum.total, DoubleWord{a} * b, &sum.total);
    if constexpr (Primes::kBits > kMaxPrimeBits) sum.top += carry;
  }
  static Raw take_limb(LongSum& sum) {
    const auto limb = static_cast<Word>(sum.total);
    sum = {sum.total >> 64 | DoubleWord{sum.top} << 64};
    return limb;
  }
  void cancel_limb(LongSum& sum) const {
    accumulate(sum, static_cast<Word>(sum.total) * montgomery_, prime_);
    take_limb(sum);
  }
  static Sum shorten(LongSum sum) { return {sum.total}; }

 private:
  static Word high(Word a, Word b) { return static_cast<Word>((DoubleWord{a} * b) >> 64); }

  Word prime_;
  Word montgomery_;
  Word barrett_;
};

}  // namespace hetool::kernels
