#pragma once

#include <bit>
#include <span>

#include "base/word.h"

/// For code in which no secret steers a branch or an address. tests/constant_time checks that it is so.
namespace hetool {

/// These two do nothing. The check replaces them, to tell valgrind what to follow.
void mark_secret_bytes(std::span<const std::byte> bytes);
void mark_public_bytes(std::span<const std::byte> bytes);

/// For where a secret enters the program. All that is computed from it is then secret too.
template <typename Values>
void mark_secret(const Values& values) {
  mark_secret_bytes(std::as_bytes(std::span(values)));
}

/// For what is computed from secrets, and yet may be known to all. Say why at each use.
template <typename Value>
[[nodiscard]] Value declassify(Value value) {
  mark_public_bytes(std::as_bytes(std::span(&value, 1)));
  return value;
}

/// For secrets that go on to code that is not constant-time. SECURITY.md owns up to each use.
template <typename Values>
void exempt_from_check(const Values& values) {
  mark_public_bytes(std::as_bytes(std::span(values)));
}

/// Checks on secrets, of which nothing shows but whether all have held.
class Verdict {
 public:
  void require(bool holds) { failures_ |= static_cast<Word>(!holds); }
  /// Declassifies the outcome, so it is for those that the exit status shows anyway.
  [[nodiscard]] bool reveal() const { return declassify(failures_ == 0); }

 private:
  Word failures_ = 0;
};

namespace branchless {

[[nodiscard]] inline double select(bool condition, double if_true, double if_false) {
  Word mask = 0 - static_cast<Word>(condition);
  // A compiler that knows the mask's two values may put the branch back.
  asm("" : "+r"(mask));
  return std::bit_cast<double>((std::bit_cast<Word>(if_true) & mask) |
                               (std::bit_cast<Word>(if_false) & ~mask));
}

[[nodiscard]] inline double min(double a, double b) { return select(b < a, b, a); }
[[nodiscard]] inline double max(double a, double b) { return select(a < b, b, a); }

/// The logarithm of a positive number that is not subnormal; less than 2^-39 too low. libm would look it up
/// in a table.
[[nodiscard]] double log2(double x);

}  // namespace branchless
}  // namespace hetool
