#pragma once

#include <gmpxx.h>

#include "table/column.h"

namespace hetool {
inline namespace table {

/// Public bounds on an integer, both included.
struct Range {
  mpz_class lowest;
  mpz_class highest;

  /// Of what its bits hold: for a fraction its numerator, and for a coded type its codes.
  [[nodiscard]] static Range of(const ColumnType& type);
  /// Of the values that those stand for.
  [[nodiscard]] static Range of_values(const ColumnType& type);

  /// The smallest that holds it: `bool`, `uN` or `iN`.
  [[nodiscard]] ColumnType type() const;
  /// How many integers it holds.
  [[nodiscard]] mpz_class size() const { return highest - lowest + 1; }
  [[nodiscard]] bool holds(const Range& other) const;
  [[nodiscard]] bool is_single() const { return lowest == highest; }
  /// Whether it holds nothing but 0 and 1.
  [[nodiscard]] bool is_boolean() const { return lowest >= 0 && highest <= 1; }
  /// The largest size of any integer in it.
  [[nodiscard]] mpz_class magnitude() const;

  [[nodiscard]] Range operator+(const Range& other) const;
  [[nodiscard]] Range operator*(const Range& other) const;
  [[nodiscard]] Range power(unsigned long exponent) const;
  /// The least that holds both.
  [[nodiscard]] Range joined(const Range& other) const;
  /// The range of a value that is known to be in both.
  [[nodiscard]] Range within(const Range& other) const;

  bool operator==(const Range&) const = default;
};

/// The bits of its size; 0 for 0.
[[nodiscard]] std::size_t bit_length(const mpz_class& value);

/// The number of least size that equals `value` modulo `modulus`; `value` itself if that is 0.
[[nodiscard]] mpz_class least_residue(mpz_class value, const mpz_class& modulus);

/// Modulo 2^128.
[[nodiscard]] DoubleWord low_bits(const mpz_class& value);

}  // namespace table
}  // namespace hetool
