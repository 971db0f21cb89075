#pragma once

#include <algorithm>
#include <string>

#include "table/encoding.h"
#include "table/numbers/real.h"

namespace hetool {
inline namespace table {

/// Public bounds on a real number, both included. Arithmetic rounds them outward, so a single one is exact.
struct Interval {
  Real lowest;
  Real highest;

  [[nodiscard]] static Interval of(const Range& range) {
    return {{range.lowest, MPFR_RNDD}, {range.highest, MPFR_RNDU}};
  }
  [[nodiscard]] static Interval around(const mpq_class& value) {
    return {{value, MPFR_RNDD}, {value, MPFR_RNDU}};
  }
  /// The interval of a real or an integer.
  [[nodiscard]] static Interval of(const ColumnType& type);
  [[nodiscard]] static Interval of_wire(const ColumnType& type, const Encoding& encoding, std::size_t wire);

  /// A `real` that holds it, with its ends rounded outward to `digits` digits of its width.
  [[nodiscard]] ColumnType type(int digits) const;
  [[nodiscard]] std::string to_string() const;

  [[nodiscard]] bool is_single() const { return lowest == highest; }
  [[nodiscard]] bool holds(const Real& value) const { return lowest <= value && value <= highest; }
  [[nodiscard]] bool holds(const Interval& other) const {
    return holds(other.lowest) && holds(other.highest);
  }
  [[nodiscard]] Real magnitude() const { return std::max(abs(lowest), abs(highest)); }
  /// A value is centre + radius x, for an x in [-1, 1]. The radius is never 0.
  [[nodiscard]] Real centre() const { return (lowest + highest) * 0.5; }
  [[nodiscard]] Real radius() const { return is_single() ? Real(1) : (highest - lowest) * 0.5; }

  [[nodiscard]] Interval operator+(const Interval& other) const;
  [[nodiscard]] Interval operator*(const Interval& other) const;
  [[nodiscard]] Interval operator*(const Real& factor) const { return *this * Interval{factor, factor}; }
  [[nodiscard]] Interval squared() const;
  [[nodiscard]] Interval joined(const Interval& other) const;
  /// The interval of a value that is known to be in both.
  [[nodiscard]] Interval within(const Interval& other) const;
};

}  // namespace table
}  // namespace hetool
