#pragma once

#include <cstdint>
#include <optional>

#include "table/numbers/range.h"
#include "table/padding.h"

namespace hetool {
inline namespace table {

/// What a column's wires hold. Stored in files.
enum class Form : std::uint8_t {
  /// Lowest first, in two's complement.
  bits,
  /// The value; for a fraction, or a real that has a denominator, its numerator and then its denominator.
  whole,
  /// For each word of an enumeration after the first, whether the value is that word.
  indicators,
  /// The value of each row is a coefficient, and no slot. Only a summary that `decrypt` finishes has it.
  cells,
};

/// How a column lies on wires, and what is public about its values.
struct Encoding {
  Form form = Form::bits;
  /// Where it is narrower than the type's.
  std::optional<Range> narrowed;
  /// The denominator of a fraction, or of a real that is divided at decryption.
  Range denominator{1, 1};
  /// Where it is 0, a total needs no mask to leave the slots out that hold no row.
  Padding padding = Padding::unknown;

  [[nodiscard]] bool suits(const ColumnType& type) const;
  [[nodiscard]] std::size_t wires(const ColumnType& type) const;
  [[nodiscard]] Range range(const ColumnType& type) const { return narrowed ? *narrowed : Range::of(type); }
  void narrow(const ColumnType& type, const Range& range);
  /// The range of the wire that takes the most values, which the plaintext modulus has to tell apart.
  [[nodiscard]] Range widest_wire(const ColumnType& type) const;
};

}  // namespace table
}  // namespace hetool
