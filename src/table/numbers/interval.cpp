#include "table/numbers/interval.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace hetool {
inline namespace table {
namespace {

/// What a few roundings can leave of a number, as a share of its size.
constexpr double kRoundingTrace = 0x1p-184;

}  // namespace

Interval Interval::of(const ColumnType& type) {
  return type.is_real() ? Interval{type.lowest.value(), type.highest.value()} : of(Range::of(type));
}

Interval Interval::of_wire(const ColumnType& type, const Encoding& encoding, std::size_t wire) {
  if (encoding.form == Form::bits || encoding.form == Form::indicators) return {0, 1};
  if (wire == 1) return of(encoding.denominator);
  return type.is_real() ? of(type) * of(encoding.denominator) : of(encoding.range(type));
}

ColumnType Interval::type(int digits) const {
  // A single value gets a range too, as wide as its last digit.
  const bool is_one_value = highest - lowest <= magnitude() * kRoundingTrace;
  const Real width = std::max({is_one_value ? (lowest == 0 ? Real(1) : abs(lowest)) : highest - lowest,
                               magnitude() * 1e-24, Real(1 / kLargestReal)});
  const int exponent = decimal_exponent_above(width * (1 + 0x1p-50)) - digits;
  const auto rounded = [&](const Real& end, Decimal::Rounding rounding) {
    const Decimal coarse = Decimal::of(end, exponent, rounding);
    // A range that keeps clear of 0 stays so, for the sake of inv and log.
    if (coarse.digits != 0 || abs(end) < width * 1e-24) return coarse;
    return Decimal::of(end, decimal_exponent_above(abs(end) * (1 + 0x1p-50)) - digits, rounding);
  };
  const Decimal low = rounded(lowest, Decimal::Rounding::down);
  Decimal high = rounded(highest, Decimal::Rounding::up);
  if (high == low) ++high.digits;
  return ColumnType::real(low, high);
}

std::string Interval::to_string() const {
  return fmt::format("[{:.6g}, {:.6g}]", lowest.to_double() + 0.0, highest.to_double() + 0.0);
}

Interval Interval::operator+(const Interval& other) const {
  Interval sum{Real::apply(mpfr_add, lowest, other.lowest, MPFR_RNDD),
               Real::apply(mpfr_add, highest, other.highest, MPFR_RNDU)};
  // 0.1 x - 0.1 starts at 0 for x from 1 on, and not just below, where sqrt has no value.
  const auto is_trace = [&sum](const Real& end, const Real& term) {
    return abs(end) <= abs(term) * kRoundingTrace && abs(end) < (sum.highest - sum.lowest) * 0x1p-160;
  };
  if (sum.lowest < 0 && is_trace(sum.lowest, lowest)) sum.lowest = 0;
  if (sum.highest > 0 && is_trace(sum.highest, highest)) sum.highest = 0;
  return sum;
}

Interval Interval::operator*(const Interval& other) const {
  // Where one of them keeps its sign, the signs alone tell which corners are the ends.
  const auto is_negative = [](const Real& end) { return mpfr_signbit(end.get()) != 0; };
  if (is_negative(other.lowest) == is_negative(other.highest)) {
    const bool flips = is_negative(other.lowest);
    const Real& low = flips ? highest : lowest;
    const Real& high = flips ? lowest : highest;
    return {Real::apply(mpfr_mul, low, is_negative(low) ? other.highest : other.lowest, MPFR_RNDD),
            Real::apply(mpfr_mul, high, is_negative(high) ? other.lowest : other.highest, MPFR_RNDU)};
  }
  const auto corners = [&](mpfr_rnd_t rounding) {
    return std::array{Real::apply(mpfr_mul, lowest, other.lowest, rounding),
                      Real::apply(mpfr_mul, lowest, other.highest, rounding),
                      Real::apply(mpfr_mul, highest, other.lowest, rounding),
                      Real::apply(mpfr_mul, highest, other.highest, rounding)};
  };
  return {std::ranges::min(corners(MPFR_RNDD)), std::ranges::max(corners(MPFR_RNDU))};
}

Interval Interval::squared() const {
  const Real nearest = holds(0) ? Real(0) : std::min(abs(lowest), abs(highest));
  return {nearest.apply(mpfr_sqr, MPFR_RNDD), magnitude().apply(mpfr_sqr, MPFR_RNDU)};
}

Interval Interval::joined(const Interval& other) const {
  return {std::min(lowest, other.lowest), std::max(highest, other.highest)};
}

Interval Interval::within(const Interval& other) const {
  // Roundings may leave two bounds on one value just apart.
  const Real low = std::max(lowest, other.lowest);
  return {low, std::max(low, std::min(highest, other.highest))};
}

}  // namespace table
}  // namespace hetool
