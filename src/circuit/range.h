#pragma once

#include <gmpxx.h>

#include "circuit/column.h"

namespace hetool {

/// The most bits of an integer that is computed on whole, and not bit by bit.
constexpr std::size_t kMaxIntegerBits = 128;

/// Public bounds on an integer, both included.
struct Range {
  mpz_class lowest;
  mpz_class highest;

  [[nodiscard]] static Range of(const ColumnType& type);

  /// The smallest that holds it: `bool`, `uN` or `iN`.
  [[nodiscard]] ColumnType type() const;
  /// How many integers it holds.
  [[nodiscard]] mpz_class size() const { return highest - lowest + 1; }
  [[nodiscard]] bool holds(const Range& other) const;

  [[nodiscard]] Range operator+(const Range& other) const;
  [[nodiscard]] Range operator*(const Range& other) const;
  /// Of a value times itself, which is never negative.
  [[nodiscard]] Range squared() const;

  bool operator==(const Range&) const = default;
};

/// Modulo 2^128.
[[nodiscard]] DoubleWord low_bits(const mpz_class& value);

}  // namespace hetool
