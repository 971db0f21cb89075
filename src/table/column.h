#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/word.h"
#include "table/numbers/decimal.h"

namespace hetool {
inline namespace table {

constexpr std::size_t kMaxColumnBits = 4096;
constexpr std::size_t kMaxColumns = 4096;
constexpr std::size_t kMaxNameBytes = 256;
constexpr std::size_t kMaxEnumWords = 1024;
/// The most bits of an integer that is computed on whole, and not bit by bit.
constexpr std::size_t kMaxIntegerBits = 128;
constexpr std::size_t kMaxTextBytes = 500;
/// The most digits of an `int` or a `decimal`, and so the most places.
constexpr std::size_t kMaxRangedDigits = 37;
constexpr double kLargestReal = 1e60;

/// How a column's bits are read and printed.
struct ColumnType {
  /// An enumeration's bits are the position of its word. A fraction's are two signed integers of
  /// `kMaxIntegerBits`, the numerator first. A real's are a packed Decimal. Those of the three
  /// ranged kinds are the distance from their lowest value, and a text's are as in Constant.
  enum class Kind {
    boolean,
    unsigned_integer,
    signed_integer,
    hex,
    residue,
    enumeration,
    fraction,
    real,
    integer,
    decimal,
    date,
    text
  };

  Kind kind = Kind::boolean;
  std::size_t bits = 1;
  /// The modulus of a residue; 0 for any other kind.
  Word modulus = 0;
  /// The words of an enumeration.
  std::vector<std::string> words;
  /// The ends of a real or of a ranged kind. Those of a decimal have all its places.
  Decimal lowest;
  Decimal highest;
  /// A missing value has no bit set. Any other has the lowest, and above that its distance from the least
  /// value.
  bool nullable = false;

  /// Takes the digits of a decimal. These three refuse what is past the limits.
  [[nodiscard]] static ColumnType ranged(Kind kind, const mpz_class& lowest, const mpz_class& highest,
                                         std::size_t places = 0);
  [[nodiscard]] static ColumnType text(std::size_t bytes);
  [[nodiscard]] ColumnType or_missing() const;
  [[nodiscard]] ColumnType without_missing() const;

  [[nodiscard]] static ColumnType residue(Word modulus);
  /// Refuses words that are too many, too long or alike, or that the type's text could not hold.
  [[nodiscard]] static ColumnType enumeration(std::vector<std::string> words);
  [[nodiscard]] static ColumnType fraction() { return {Kind::fraction, 2 * kMaxIntegerBits}; }
  /// Refuses ends that are out of order, too large or too close.
  [[nodiscard]] static ColumnType real(const Decimal& lowest, const Decimal& highest);
  /// For a result whose range is not known. No value may be larger.
  [[nodiscard]] static ColumnType widest_real() { return real({-5, 59}, {5, 59}); }
  /// For a column whose range is to be fitted to its values: any real fits.
  [[nodiscard]] static ColumnType unfitted() { return {Kind::real, 2 * sizeof(Word) * 8}; }
  /// Reads what `to_string` gives; `mod` needs a modulus. Refuses anything else with a hint.
  [[nodiscard]] static ColumnType parse(std::string_view text, Word modulus = 0);
  [[nodiscard]] std::string to_string() const;

  [[nodiscard]] bool is_integer() const {
    return !nullable &&
           (kind == Kind::boolean || kind == Kind::unsigned_integer || kind == Kind::signed_integer);
  }
  [[nodiscard]] bool is_signed() const { return !nullable && kind == Kind::signed_integer; }
  [[nodiscard]] bool is_ranged() const {
    return kind == Kind::integer || kind == Kind::decimal || kind == Kind::date;
  }
  /// Whether its bits are a code for its value. Only tables and the analysis know of that.
  [[nodiscard]] bool is_coded() const { return nullable || is_ranged(); }
  [[nodiscard]] std::size_t places() const { return is_ranged() ? -lowest.exponent : 0; }
  [[nodiscard]] std::size_t text_bytes() const { return bits / 8; }
  [[nodiscard]] bool is_fraction() const { return kind == Kind::fraction; }
  [[nodiscard]] bool is_real() const { return kind == Kind::real; }
  [[nodiscard]] bool is_unfitted() const { return is_real() && lowest == highest; }
  [[nodiscard]] bool is_number() const { return is_integer() || is_real(); }
  /// Words match as names do.
  [[nodiscard]] std::optional<std::size_t> find_word(std::string_view word) const;

  bool operator==(const ColumnType&) const = default;
};

struct ColumnSpec {
  std::string name;
  ColumnType type;

  /// Reads `NAME:TYPE`.
  [[nodiscard]] static ColumnSpec parse(std::string_view text, Word modulus = 0);
  bool operator==(const ColumnSpec&) const = default;
};

/// The specs of anything that has one: columns or ports.
template <typename Item>
[[nodiscard]] std::vector<ColumnSpec> specs_of(const std::vector<Item>& items) {
  std::vector<ColumnSpec> specs;
  specs.reserve(items.size());
  for (const Item& item : items) specs.push_back(item.spec);
  return specs;
}

/// Whether two column names mean the same: case does not count, and a space matches an underscore.
[[nodiscard]] bool names_match(std::string_view left, std::string_view right);
/// The one spelling of all names that match.
[[nodiscard]] std::string fold_name(std::string name);

}  // namespace table
}  // namespace hetool
