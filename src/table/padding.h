#pragma once

#include <cstdint>

namespace hetool {
inline namespace table {

/// What the slots that hold no row have on every wire of a column. Stored in files.
enum class Padding : std::uint8_t {
  unknown,
  zero,
  /// They depend on nothing that is encrypted.
  public_values,
  /// That of their own batch.
  first_row,
};

/// What is known of those slots. A circuit runs on them as on any row, so in a result they could show what
/// the program hides: `salary + offset` would leave the offset there. As it stands, this is a constant 0, or
/// a table that has no such slots.
struct PaddingFacts {
  bool is_zero = true;
  bool is_public = true;
  bool is_first_row = true;

  [[nodiscard]] static constexpr PaddingFacts of(Padding padding) {
    return {padding == Padding::zero, padding == Padding::zero || padding == Padding::public_values,
            padding == Padding::first_row};
  }
  [[nodiscard]] static constexpr PaddingFacts of_constant(bool is_zero) { return {.is_zero = is_zero}; }

  /// What holds for a sum of the two, and for their tables when they are stacked.
  [[nodiscard]] constexpr PaddingFacts shared_with(const PaddingFacts& other) const {
    return {is_zero && other.is_zero, is_public && other.is_public, is_first_row && other.is_first_row};
  }
  [[nodiscard]] constexpr PaddingFacts times(const PaddingFacts& other) const {
    const bool vanishes = is_zero || other.is_zero;
    return {vanishes, vanishes || (is_public && other.is_public), is_first_row && other.is_first_row};
  }

  /// They show nothing that the rows do not.
  [[nodiscard]] constexpr bool is_harmless() const { return is_public || is_first_row; }

  /// Where several hold, it chooses the one that fresh tables have.
  [[nodiscard]] constexpr Padding stored(bool prefers_first_row) const {
    if (is_first_row && (prefers_first_row || !is_public)) return Padding::first_row;
    return is_zero ? Padding::zero : is_public ? Padding::public_values : Padding::unknown;
  }
};

}  // namespace table
}  // namespace hetool
