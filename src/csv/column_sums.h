#pragma once

#include <span>
#include <vector>

#include "base/word.h"
#include "csv/column_selection.h"

namespace hetool::csv {

/// Whether a cell says "Total" or the like, unless that is a word of its column's enum.
[[nodiscard]] bool has_total_label(const Record& record, const std::vector<UsedColumn>& used);

/// Adds up the columns of numbers as they are read, to tell a spreadsheet's row of totals from data.
class ColumnSums {
 public:
  /// It keeps a reference to the columns.
  explicit ColumnSums(const std::vector<UsedColumn>& used) : used_(&used), sums_(used.size()) {}

  /// Takes a value of the column at this position of `used`, as `parse_cell` leaves it.
  void add(std::size_t column, std::span<const Word> value);
  /// A row that is dropped still counts in a spreadsheet's totals.
  void add_dropped(const Record& record);

  /// A sum of zeros, or of one value, is often met again by chance.
  enum class Match { none, by_chance, certain };

  /// Whether some cell of the row equals the sum of those above it, as far as their rounding allows.
  [[nodiscard]] Match match(const Record& record) const;

 private:
  struct Sum {
    long double total = 0;
    /// The sum of the terms' sizes, and the count of those that are not 0.
    long double size = 0;
    std::size_t terms = 0;

    void add(long double value);
  };

  const std::vector<UsedColumn>* used_;
  SecretVector<Sum> sums_;
};

}  // namespace hetool::csv
