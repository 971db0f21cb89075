#include "table/numbers/decimal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/decimal.h"
#include "table/numbers/real.h"

namespace hetool {
inline namespace table {
namespace {

constexpr int kExponentBits = 16;
constexpr int kMissing = std::numeric_limits<std::int16_t>::min();
constexpr int kFurthestExponent = Decimal::kFurthestExponent;
constexpr int kMostPlainDecimals = 24;
constexpr int kMostPlainZeros = 15;

const Real& power_of_ten(int exponent) {
  static const std::vector<Real> powers = [] {
    std::vector<Real> all;
    for (mpz_class power = 1; all.size() <= kFurthestExponent; power *= 10) all.emplace_back(power);
    return all;
  }();
  return powers.at(exponent);
}

/// It divides where a factor would be inexact, so that equal decimals give equal reals.
Real shifted(const Real& value, int places) {
  return places >= 0 ? value * power_of_ten(places) : value / power_of_ten(-places);
}

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text, char mark) {
  const bool negative = take_sign(text);
  long exponent = 0;
  if (const std::size_t at = text.find_first_of("eE"); at != std::string_view::npos) {
    std::string_view power = text.substr(at + 1);
    const bool falls = take_sign(power);
    const std::optional<Word> size = parse_decimal(power);
    if (!size) return std::nullopt;
    exponent = static_cast<long>(std::min<Word>(*size, Word{1} << 32)) * (falls ? -1 : 1);
    text = text.substr(0, at);
  }
  SignedDoubleWord digits = 0;
  int significant = 0;
  bool after_mark = false;
  for (const char letter : text) {
    if (letter == mark && !after_mark) {
      after_mark = true;
    } else if (letter < '0' || letter > '9') {
      return std::nullopt;
    } else if (significant < kMaxDigits) {
      digits = 10 * digits + (letter - '0');
      significant += digits != 0 ? 1 : 0;
      exponent -= after_mark ? 1 : 0;
    } else {
      exponent += after_mark ? 0 : 1;
    }
  }
  if (text.size() == (after_mark ? 1 : 0)) return std::nullopt;
  if (exponent < -kFurthestExponent) return Decimal{};
  return Decimal{negative ? -digits : digits, static_cast<int>(std::min<long>(exponent, kFurthestExponent))};
}

Decimal Decimal::of(const Real& value, int exponent, Rounding rounding) {
  for (exponent = std::clamp(exponent, -kFurthestExponent, kFurthestExponent);; ++exponent) {
    Real digits = shifted(value, -exponent);
    if (abs(digits) >= power_of_ten(kMaxDigits)) continue;
    // What is left of earlier roundings in binary must not cost a whole digit.
    const Real trace = abs(digits) * 0x1p-170;
    if (rounding == Rounding::down) digits = floor(digits + trace);
    if (rounding == Rounding::up) digits = -floor(trace - digits);
    return {digits.to_fixed(), exponent};
  }
}

Decimal Decimal::missing() { return {0, kMissing}; }

Decimal Decimal::unpack(DoubleWord cell) {
  return {static_cast<SignedDoubleWord>(cell) >> kExponentBits, static_cast<std::int16_t>(cell)};
}

DoubleWord Decimal::pack() const {
  return static_cast<DoubleWord>(digits) << kExponentBits | static_cast<std::uint16_t>(exponent);
}

Real Decimal::value() const { return shifted(Real::scaled(digits), exponent); }

mpq_class Decimal::exact_value() const {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::abs(exponent));
  const mpq_class whole = Real::scaled(digits).rounded();
  return exponent >= 0 ? mpq_class(whole * power) : mpq_class(whole / power);
}

Decimal Decimal::shortest() const {
  if (digits == 0) return {};
  Decimal result = *this;
  for (; result.digits % 10 == 0 && result.exponent < kFurthestExponent; ++result.exponent)
    result.digits /= 10;
  if (result.exponent > 0 && abs(value()) <= power_of_ten(kMostPlainZeros))
    for (; result.exponent > 0; --result.exponent) result.digits *= 10;
  return result;
}

std::string_view Decimal::print(Text& room) const {
  if (exponent == kMissing) return "NA";
  if (exponent > 0 || exponent < -kMostPlainDecimals)
    return {room.data(), fmt::format_to(room.data(), "{}e{}", digits, exponent)};
  char* end = fmt::format_to(room.data(), "{}{:0{}}", digits < 0 ? "-" : "", digits < 0 ? -digits : digits,
                             1 - exponent);
  if (exponent < 0) {
    *end++ = '.';
    std::rotate(end - 1 + exponent, end - 1, end);
  }
  return {room.data(), end};
}

std::string Decimal::to_string() const {
  Text room;
  return std::string(print(room));
}

int decimal_exponent_above(const Real& size) {
  const double guess =
      std::clamp<double>(std::log10(size.to_double()), 2 - kFurthestExponent, kFurthestExponent);
  int exponent = static_cast<int>(std::floor(guess)) - 1;
  while (exponent < kFurthestExponent && shifted(1, exponent) < size) ++exponent;
  return exponent;
}

}  // namespace table
}  // namespace hetool
