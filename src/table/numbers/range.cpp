#include "table/numbers/range.h"

#include <algorithm>

namespace hetool {
inline namespace table {

Range Range::of_values(const ColumnType& type) {
  if (!type.is_ranged()) return of(type.without_missing());
  return {Decimal{type.lowest.digits}.exact_value().get_num(),
          Decimal{type.highest.digits}.exact_value().get_num()};
}

Range Range::of(const ColumnType& type) {
  if (type.is_coded()) return {0, of_values(type).size() * (type.nullable ? 2 : 1) - 1};
  if (type.kind == ColumnType::Kind::residue) return {0, type.modulus - 1};
  if (type.kind == ColumnType::Kind::enumeration) return {0, type.words.size() - 1};
  const mpz_class size = mpz_class(1) << (type.is_fraction() ? kMaxIntegerBits : type.bits);
  if (type.is_signed() || type.is_fraction()) return {-size / 2, size / 2 - 1};
  return {0, size - 1};
}

ColumnType Range::type() const {
  if (lowest < 0)
    return {ColumnType::Kind::signed_integer, 1 + bit_length(std::max<mpz_class>(-lowest - 1, highest))};
  return highest <= 1 ? ColumnType{} : ColumnType{ColumnType::Kind::unsigned_integer, bit_length(highest)};
}

bool Range::holds(const Range& other) const { return lowest <= other.lowest && other.highest <= highest; }

Range Range::operator+(const Range& other) const { return {lowest + other.lowest, highest + other.highest}; }

Range Range::operator*(const Range& other) const {
  const auto [least, most] = std::minmax<mpz_class>(
      {lowest * other.lowest, lowest * other.highest, highest * other.lowest, highest * other.highest});
  return {least, most};
}

mpz_class Range::magnitude() const { return std::max<mpz_class>(-lowest, highest); }

Range Range::power(unsigned long exponent) const {
  Range ends;
  mpz_pow_ui(ends.lowest.get_mpz_t(), lowest.get_mpz_t(), exponent);
  mpz_pow_ui(ends.highest.get_mpz_t(), highest.get_mpz_t(), exponent);
  if (ends.lowest > ends.highest) ends.lowest.swap(ends.highest);
  return exponent > 0 && holds({}) ? ends.joined({}) : ends;
}

Range Range::joined(const Range& other) const {
  return {std::min(lowest, other.lowest), std::max(highest, other.highest)};
}

Range Range::within(const Range& other) const {
  return {std::max(lowest, other.lowest), std::min(highest, other.highest)};
}

std::size_t bit_length(const mpz_class& value) {
  return value == 0 ? 0 : mpz_sizeinbase(value.get_mpz_t(), 2);
}

mpz_class least_residue(mpz_class value, const mpz_class& modulus) {
  if (modulus == 0) return value;
  mpz_fdiv_r(value.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
  if (2 * value > modulus) value -= modulus;
  return value;
}

DoubleWord low_bits(const mpz_class& value) {
  mpz_class remainder;
  mpz_fdiv_r_2exp(remainder.get_mpz_t(), value.get_mpz_t(), 128);
  return DoubleWord{mpz_class(remainder >> 64).get_ui()} << 64 | remainder.get_ui();
}

}  // namespace table
}  // namespace hetool
