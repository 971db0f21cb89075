#include "base/constant_time.h"

namespace hetool {

// Weak, so that the check links the very objects that ship, and no compiler removes a call.
[[gnu::weak]] void mark_secret_bytes(std::span<const std::byte> /*bytes*/) {}
[[gnu::weak]] void mark_public_bytes(std::span<const std::byte> /*bytes*/) {}

double branchless::log2(double x) {
  constexpr int kMantissaBits = 52;
  constexpr int kResultBits = 40;
  constexpr Word kUnit = Word{1} << kMantissaBits;
  const auto bits = std::bit_cast<Word>(x);
  Word mantissa = kUnit | (bits & (kUnit - 1));
  Word logarithm = (bits >> kMantissaBits) - 1023;
  // Squaring doubles the logarithm, so its next bit shows in whether the mantissa has reached 2.
  for (int bit = 0; bit < kResultBits; ++bit) {
    mantissa = static_cast<Word>(DoubleWord{mantissa} * mantissa >> kMantissaBits);
    const Word carry = mantissa >> (kMantissaBits + 1);
    logarithm = 2 * logarithm + carry;
    mantissa ^= (mantissa ^ mantissa >> 1) & (0 - carry);
  }
  return static_cast<double>(static_cast<std::int64_t>(logarithm)) / (Word{1} << kResultBits);
}

}  // namespace hetool
