#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/word.h"

namespace hetool {

constexpr std::size_t kMaxColumnBits = 4096;
constexpr std::size_t kMaxColumns = 4096;
constexpr std::size_t kMaxNameBytes = 256;

/// How a column's bits are read and printed.
struct ColumnType {
  enum class Kind { boolean, unsigned_integer, signed_integer, hex, residue };

  Kind kind = Kind::boolean;
  std::size_t bits = 1;
  /// Of a residue; 0 for any other kind.
  Word modulus = 0;

  [[nodiscard]] static ColumnType residue(Word modulus);
  /// Reads `bool`, `uN`, `iN`, `hexN`, or `mod` if there is a modulus for it; refuses anything else with a
  /// hint.
  [[nodiscard]] static ColumnType parse(std::string_view text, Word modulus = 0);
  [[nodiscard]] std::string to_string() const;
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

}  // namespace hetool
