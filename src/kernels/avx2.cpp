#ifdef __x86_64__

#include <immintrin.h>

#include "kernels/generic/make_backend.h"

namespace hetool::kernels {
namespace {

/// Four signed integers held in doubles; FMA recovers the low half of a product exactly (van der Hoeven,
/// Lecerf and Quintin 2016). A bound B means |x| <= B q / 64, and every integer up to 8 q is exact.
class Avx2Lane {
 public:
  using Words = Word __attribute__((vector_size(32)));
  using Raw = double __attribute__((vector_size(32)));

  /// Added to this, a product keeps its bits from 2^51 up, and the rest goes to `low`.
  static constexpr double kAnchor = 0x1.8p103;
  struct Sum {
    Raw high = Raw{} + kAnchor;
    Raw low = {};
  };
  /// The halves of products, added as the bit patterns of doubles (Emmart, Zheng and Weems 2018). Each term
  /// brings the pattern of an anchor with it.
  struct LongSum {
    Words high = {};
    Words low = {};
    Word terms = 0;
  };

  static constexpr std::size_t kWidth = 4;
  static constexpr std::size_t kLeafWords = 1;
  static constexpr int kPrimeBits = kMaxPrimeBits;
  static constexpr int kMontgomeryBits = 0;
  static constexpr int kCanonical = 64;
  /// Wide enough for `times` on a canonical value.
  static constexpr int kRelaxed = 39;
  /// Whatever q is, the six low parts are at most 2^50 each and the reduced high part at most 1.25 * 2^50.
  /// That exceeds any bound in terms of a small q, so a sum is always relaxed at once.
  static constexpr int kSum = 464;
  static constexpr std::size_t kTermsPerSum = 6;
  static constexpr std::size_t kTermsPerRelaxedSum = 0;
  static constexpr int kAddLimit = 512;
  static constexpr int kTimesLimit = kAddLimit;
  static constexpr int kLoose = kTimesLimit;
  static constexpr int kTight = 136;

  static Factor factor(const Modulus& modulus, Word constant) {
    const double value = centred(modulus, constant);
    return {std::bit_cast<Word>(value), std::bit_cast<Word>(value / static_cast<double>(modulus.value))};
  }
  static Word weight(const Modulus& modulus, Word constant) {
    return std::bit_cast<Word>(centred(modulus, constant));
  }

  HETOOL_INLINE explicit Avx2Lane(const Modulus& modulus)
      : prime_(_mm256_set1_pd(static_cast<double>(static_cast<std::int64_t>(modulus.value)))),
        reciprocal_(_mm256_set1_pd(modulus.reciprocal)) {}

  HETOOL_INLINE static Raw splat(const Word& bits) {
    return _mm256_broadcast_sd(reinterpret_cast<const double*>(&bits));
  }
  HETOOL_INLINE static Raw from_words(Words words) { return as_raw(words | kExponent52) - 0x1p52; }
  [[nodiscard]] HETOOL_INLINE Words operand_to_words(Raw operand) const {
    const Raw lift = _mm256_and_pd(_mm256_cmp_pd(operand, Raw{}, _CMP_LT_OQ), prime_);
    return as_words(operand + 0x1p52 + lift) ^ kExponent52;
  }
  HETOOL_INLINE static Words add_small_product(Words sum, Words a, Words b) {
    return sum + reinterpret_cast<Words>(
                     _mm256_mul_epu32(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }

  HETOOL_INLINE static void transpose(Raw* square) {
    const Raw even_top = _mm256_unpacklo_pd(square[0], square[1]);
    const Raw odd_top = _mm256_unpackhi_pd(square[0], square[1]);
    const Raw even_bottom = _mm256_unpacklo_pd(square[2], square[3]);
    const Raw odd_bottom = _mm256_unpackhi_pd(square[2], square[3]);
    square[0] = __builtin_shufflevector(even_top, even_bottom, 0, 1, 4, 5);
    square[1] = __builtin_shufflevector(odd_top, odd_bottom, 0, 1, 4, 5);
    square[2] = __builtin_shufflevector(even_top, even_bottom, 2, 3, 6, 7);
    square[3] = __builtin_shufflevector(odd_top, odd_bottom, 2, 3, 6, 7);
  }

  /// [0, 2 limit) to [0, limit).
  HETOOL_INLINE static Words fold(Words x, Words limit) {
    const Raw difference = as_raw(x - limit);
    return as_words(_mm256_blendv_pd(difference, as_raw(x), difference));
  }

  HETOOL_INLINE static Raw subtract(Raw a, Raw b, int /*b_bound*/) { return a - b; }

  [[nodiscard]] HETOOL_INLINE Raw relax(Raw x, int /*bound*/) const {
    return _mm256_fnmadd_pd(nearest_small(x, reciprocal_), prime_, x);
  }
  /// An operand is within kRelaxed.
  [[nodiscard]] HETOOL_INLINE Raw to_operand(Raw x, int bound) const {
    return bound > kRelaxed ? relax(x, bound) : x;
  }

  /// The stored quotient is within 2^-55 of w / q, and its product with x is rounded once.
  static constexpr int times_bound(int bound) { return 33 + 3 * bound / 32; }
  [[nodiscard]] HETOOL_INLINE Raw times(Raw x, int bound, const Factor& factor) const {
    const Raw constant = splat(factor.value);
    return remainder(x, constant, x * constant, quotient(x, splat(factor.quotient), bound));
  }

  /// The quotient has three roundings in it.
  static constexpr int product_bound(int bound) { return 33 + 3 * bound / 16; }
  [[nodiscard]] HETOOL_INLINE Raw product(Raw x, int bound, Raw weight) const {
    const Raw high = x * weight;
    return remainder(x, weight, high, quotient(high, reciprocal_, bound));
  }

  HETOOL_INLINE static void accumulate(Sum& sum, Raw a, Raw b) {
    const Raw high = _mm256_fmadd_pd(a, b, sum.high);
    sum.low += _mm256_fmadd_pd(a, b, sum.high - high);
    sum.high = high;
  }
  [[nodiscard]] HETOOL_INLINE Raw finish(Sum sum) const {
    const Raw high = sum.high - kAnchor;
    return _mm256_fnmadd_pd(nearest(high, reciprocal_), prime_, high) + sum.low;
  }

  HETOOL_INLINE static void accumulate(LongSum& sum, Raw a, Raw b) {
    const Raw high = _mm256_fmadd_pd(a, b, Raw{} + kLimbAnchor);
    sum.high += as_words(high);
    sum.low += as_words(_mm256_fmadd_pd(a, b, (kLimbAnchor + kUnitAnchor) - high));
    ++sum.terms;
  }
  HETOOL_INLINE static Raw take_limb(LongSum& sum) {
    // High halves are rounded to the nearest, so the low ones may add up to less than zero.
    const Words low = sum.low - sum.terms * std::bit_cast<Word>(kUnitAnchor);
    const auto carry = reinterpret_cast<Words>(reinterpret_cast<__m256i>(low) >> kLimbBits);
    sum = {.low = sum.high - sum.terms * std::bit_cast<Word>(kLimbAnchor) + carry};
    return from_words(low & (kRadix - 1));
  }
  /// The product is exact, and its quotient by q is off by less than 5 / 64 before it is rounded.
  [[nodiscard]] HETOOL_INLINE Raw times_radix(Raw relaxed) const {
    return relax(relaxed * static_cast<double>(kRadix), kRelaxed);
  }

 private:
  static constexpr int kLimbBits = limb_bits(kMontgomeryBits);
  static constexpr Word kRadix = Word{1} << kLimbBits;
  /// Added to these, a value is rounded to a multiple of the radix, or to an integer.
  static constexpr double kLimbAnchor = 0x1p52 * kRadix;
  static constexpr double kUnitAnchor = 0x1.8p52;
  static constexpr Word kExponent52 = 0x4330000000000000;

  HETOOL_INLINE static Raw as_raw(Words words) { return reinterpret_cast<Raw>(words); }
  HETOOL_INLINE static Words as_words(Raw raw) { return reinterpret_cast<Words>(raw); }

  static double centred(const Modulus& modulus, Word constant) {
    return static_cast<double>(constant) -
           (2 * constant > modulus.value ? static_cast<double>(modulus.value) : 0.0);
  }

  HETOOL_INLINE static Raw nearest(Raw a, Raw b) {
    return _mm256_round_pd(a * b, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  }

  /// For a product below 2^51. Intel's cores take twice as long over a rounding as over this subtraction.
  HETOOL_INLINE static Raw nearest_small(Raw a, Raw b) {
    return _mm256_fmadd_pd(a, b, Raw{} + kUnitAnchor) - kUnitAnchor;
  }

  /// The quotient of a value within `bound` times a centred constant.
  HETOOL_INLINE static Raw quotient(Raw a, Raw b, int bound) {
    return bound < 4 * kCanonical ? nearest_small(a, b) : nearest(a, b);
  }

  /// a b - multiple q, where `high` is a b rounded.
  [[nodiscard]] HETOOL_INLINE Raw remainder(Raw a, Raw b, Raw high, Raw multiple) const {
    return _mm256_fnmadd_pd(multiple, prime_, high) + _mm256_fmsub_pd(a, b, high);
  }

  Raw prime_;
  Raw reciprocal_;
};

}  // namespace

constinit const Backend kAvx2Backend = make_backend<Avx2Lane>("avx2");

}  // namespace hetool::kernels

#endif
