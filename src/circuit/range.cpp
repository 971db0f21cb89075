#include "circuit/range.h"

#include <algorithm>

namespace hetool {
namespace {

std::size_t bit_width(const mpz_class& value) {
  return value <= 0 ? 0 : mpz_sizeinbase(value.get_mpz_t(), 2);
}

}  // namespace

Range Range::of(const ColumnType& type) {
  if (type.kind == ColumnType::Kind::residue) return {0, type.modulus - 1};
  const mpz_class size = mpz_class(1) << type.bits;
  if (type.kind == ColumnType::Kind::signed_integer) return {-size / 2, size / 2 - 1};
  return {0, size - 1};
}

ColumnType Range::type() const {
  if (lowest < 0)
    return {ColumnType::Kind::signed_integer, 1 + std::max(bit_width(-lowest - 1), bit_width(highest))};
  return highest <= 1 ? ColumnType{} : ColumnType{ColumnType::Kind::unsigned_integer, bit_width(highest)};
}

bool Range::holds(const Range& other) const { return lowest <= other.lowest && other.highest <= highest; }

Range Range::operator+(const Range& other) const { return {lowest + other.lowest, highest + other.highest}; }

Range Range::operator*(const Range& other) const {
  const auto [least, most] = std::minmax<mpz_class>(
      {lowest * other.lowest, lowest * other.highest, highest * other.lowest, highest * other.highest});
  return {least, most};
}

Range Range::squared() const {
  Range product = *this * *this;
  if (product.lowest < 0) product.lowest = 0;
  return product;
}

DoubleWord low_bits(const mpz_class& value) {
  mpz_class remainder;
  mpz_fdiv_r_2exp(remainder.get_mpz_t(), value.get_mpz_t(), 128);
  return DoubleWord{mpz_class(remainder >> 64).get_ui()} << 64 | remainder.get_ui();
}

}  // namespace hetool
