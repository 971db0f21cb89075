#pragma once

#include "kernels/generic/ifma_lane.h"
#include "kernels/generic/negacyclic.h"

namespace hetool::kernels {

/// Eight words modulo a prime of up to kMaxWidePrimeBits, with just what the negacyclic NTT needs. Bounds and
/// factors are those of the wide WordLane, which does all else.
template <typename Ifma>
class WideIfmaLane {
 public:
  using Words = Words8;
  using Raw = Words8;

  static constexpr std::size_t kWidth = 8;
  static constexpr std::size_t kLeafWords = 2;
  static constexpr int kCanonical = 1;
  static constexpr int kRelaxed = 2;
  static constexpr int kAddLimit = 4;
  static constexpr int kTimesLimit = 4;
  static constexpr int kTight = 2;

  HETOOL_INLINE explicit WideIfmaLane(const Modulus& modulus)
      : narrow_(modulus), prime_(Raw{} + modulus.value) {}

  HETOOL_INLINE static Raw from_words(Words words) { return words; }
  HETOOL_INLINE static Words operand_to_words(Raw operand) { return operand; }
  HETOOL_INLINE static Words fold(Words x, Words limit) { return IfmaLane<Ifma>::fold(x, limit); }
  HETOOL_INLINE static void transpose(Raw* square) { IfmaLane<Ifma>::transpose(square); }

  [[nodiscard]] HETOOL_INLINE Raw subtract(Raw a, Raw b, int b_bound) const {
    return narrow_.subtract(a, b, b_bound);
  }
  [[nodiscard]] HETOOL_INLINE Raw relax(Raw x, int bound) const { return narrow_.relax(x, bound); }
  [[nodiscard]] HETOOL_INLINE Raw to_operand(Raw x, int bound) const { return narrow_.to_operand(x, bound); }

  static constexpr int times_bound(int /*bound*/) { return 2; }
  [[nodiscard]] HETOOL_INLINE Raw times(Raw x, int /*bound*/, const Factor& factor) const {
    return times_each(x, Raw{} + factor.value, Raw{} + factor.quotient);
  }

  /// The high word of x times the quotient is taken from three of the four products of 52 and 12 bits. Two
  /// roundings and the missing product leave it short by less than 3, and so the remainder below 4 q.
  [[nodiscard]] HETOOL_INLINE Raw times_each(Raw x, Raw value, Raw quotient) const {
    const Raw top = x >> 52;
    const Raw leading = quotient >> 12;
    const Raw multiple = Ifma::add_high(Ifma::add_high(top * leading, x, leading), top, quotient << 40);
    return relax(x * value - multiple * prime_, 4);
  }

 private:
  IfmaLane<Ifma> narrow_;
  Raw prime_;
};

/// `scalar` is kScalarWideBackend.
template <typename Ifma>
Backend with_vector_transforms(Backend scalar, const char* name) {
  using Lane = WideIfmaLane<Ifma>;
  scalar.name = name;
  scalar.lanes = Lane::kWidth;
  scalar.leaf_words = Lane::kLeafWords;
  scalar.negacyclic_forward = Negacyclic<Lane>::template transform<true>;
  scalar.negacyclic_inverse = Negacyclic<Lane>::template transform<false>;
  return scalar;
}

}  // namespace hetool::kernels
