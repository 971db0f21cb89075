#pragma once

#include <optional>

#include "csv/column_selection.h"

namespace hetool::csv {

/// Watches rows that have more cells than the header, of which the further ones are empty. Some programs end
/// every row with a separator. But a cell too many looks the same where a row's last cell is empty, and it
/// moves the values into the wrong columns.
class ExtraCells {
 public:
  ExtraCells(const ColumnSelection& selection, char separator);

  struct Suspect {
    std::size_t line = 0;
    std::size_t cells = 0;
    /// Otherwise a separator may stand within a value.
    bool may_name_rows = false;
  };

  /// For each row that is not blank. Gives the first such row, once not all rows are alike.
  [[nodiscard]] std::optional<Suspect> observe(const Record& record);
  /// After the last row: the first such row, if a cell too many would explain them all.
  [[nodiscard]] std::optional<Suspect> ambiguous() const;

 private:
  std::size_t header_cells_;
  /// Neither the first nor the last column is read, so no value would show that all have moved.
  bool ends_are_unused_;
  std::size_t rows_ = 0;
  std::size_t first_row_cells_ = 0;
  std::optional<Suspect> first_;
  bool are_alike_ = true;
  bool all_start_with_names_ = true;
  bool all_have_thousands_;
};

}  // namespace hetool::csv
