#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/table.h"

namespace hetool {
inline namespace table {

/// What an exact value means. Stored in files.
enum class Sort : std::uint8_t { integer, decimal, ratio, date, text, missing };

/// One exact value of any type, apart from its column.
struct Constant {
  Sort sort = Sort::missing;
  /// The places of a decimal, or the bytes of a text.
  std::size_t scale = 0;
  /// Only a ratio's is no integer. A decimal has its digits, and a text its bytes with the first highest and
  /// zeros after the last, so texts of one scale are in the order of their bytes.
  mpq_class value;

  [[nodiscard]] static Constant integer(const mpz_class& value) { return {Sort::integer, 0, value}; }
  [[nodiscard]] static Constant of_text(std::string_view text);
  /// Such as -12, 0.50 or 1e3, with every digit kept. With a point or an exponent it is a decimal.
  [[nodiscard]] static std::optional<Constant> of_number(std::string_view text);
  [[nodiscard]] static Constant of_cell(const Column& column, std::size_t row);

  /// A number's value, and otherwise something in the same order whatever the scale.
  [[nodiscard]] mpq_class size() const;
  /// For a text.
  [[nodiscard]] std::string bytes() const;
  /// As SQL writes it.
  [[nodiscard]] std::string to_string() const;

  bool operator==(const Constant&) const = default;
};

/// What a value of this sort is multiplied by when its scale grows by so much.
[[nodiscard]] mpz_class scale_factor(Sort sort, std::size_t scale);

/// A column of the smallest type that holds the values. They are all numbers, all dates or all texts.
[[nodiscard]] Column column_of(const std::string& name, const std::vector<Constant>& values);

}  // namespace table
}  // namespace hetool
