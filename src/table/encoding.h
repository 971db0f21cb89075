#pragma once

#include <cstdint>
#include <optional>

#include "table/numbers/range.h"
#include "table/padding.h"

namespace hetool {

/// What a column's wires hold. Stored in files.
enum class Form : std::uint8_t {
  /// Lowest first, in two's complement.
  bits,
  /// The value; for a fraction, or a real that has a denominator, its numerator and then its denominator.
  whole,
  /// Of an enumeration: for each word after the first, whether the value is that word.
  indicators,
};

/// Up to here, a ciphertext for each word costs less than the products that would tell the words apart.
constexpr std::size_t kMostIndicatedWords = 64;

/// How a column lies on wires, and what is public about its values.
struct Encoding {
  Form form = Form::bits;
  /// Where it is narrower than the type's.
  std::optional<Range> narrowed;
  /// Of a fraction, or of a real that is divided at decryption.
  Range denominator{1, 1};
  /// Where it is 0, a total needs no mask to leave the slots out that hold no row.
  Padding padding = Padding::unknown;

  /// For a fresh column under an odd modulus. Only bits can be compared, but they take more room.
  [[nodiscard]] static Encoding usual(const ColumnType& type, bool needs_bits);

  [[nodiscard]] bool suits(const ColumnType& type) const;
  [[nodiscard]] std::size_t wires(const ColumnType& type) const;
  [[nodiscard]] Range range(const ColumnType& type) const { return narrowed ? *narrowed : Range::of(type); }
  void narrow(const ColumnType& type, const Range& range);
  /// Of the wire that takes the most values, which the plaintext modulus has to tell apart.
  [[nodiscard]] Range widest_wire(const ColumnType& type) const;
};

}  // namespace hetool
