#pragma once

#include <gmpxx.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/word.h"

namespace hetool {
inline namespace table {

class Real;

/// `digits` times 10^exponent: a real number as a table has it, trailing zeros included.
struct Decimal {
  static constexpr int kMaxDigits = 33;
  /// Anything smaller is zero, and anything larger is outside every range.
  static constexpr int kFurthestExponent = 400;
  enum class Rounding { nearest, down, up };
  using Text = std::array<char, 64>;

  SignedDoubleWord digits = 0;
  int exponent = 0;

  /// With an optional sign, `mark` and exponent. Digits past the last that it holds are dropped.
  [[nodiscard]] static std::optional<Decimal> parse(std::string_view text, char mark = '.');
  /// To a multiple of 10^exponent, or of a larger power if that would take too many digits.
  [[nodiscard]] static Decimal of(const Real& value, int exponent, Rounding rounding = Rounding::nearest);
  /// What a mean of no rows has.
  [[nodiscard]] static Decimal missing();

  /// As a cell of a column: the exponent in the low 16 bits, and the digits above.
  [[nodiscard]] static Decimal unpack(DoubleWord cell);
  [[nodiscard]] DoubleWord pack() const;

  [[nodiscard]] Real value() const;
  [[nodiscard]] mpq_class exact_value() const;
  /// The one spelling of its value.
  [[nodiscard]] Decimal shortest() const;
  /// A zero that stands for an unknown digit is not written: 12e2.
  [[nodiscard]] std::string_view print(Text& room) const;
  [[nodiscard]] std::string to_string() const;

  bool operator==(const Decimal&) const = default;
};

/// The least e with 10^e >= size, which is positive.
[[nodiscard]] int decimal_exponent_above(const Real& size);

}  // namespace table
}  // namespace hetool
