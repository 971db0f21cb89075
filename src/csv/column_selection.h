#pragma once

#include <set>
#include <string>
#include <vector>

#include "csv/record.h"
#include "csv/table_reader.h"

namespace hetool::csv {

struct UsedColumn {
  /// The column's place in a record, from 0.
  std::size_t index = 0;
  ColumnSpec spec;
};

struct ColumnSelection {
  /// The number of cells in a full row.
  std::size_t width = 0;
  /// The same with the empty ones at the end of the header.
  std::size_t cell_count = 0;
  std::vector<UsedColumn> used;
  /// Columns that the circuit does not use, as messages name them.
  std::vector<std::string> left_out;
  /// Those that are left out because they hold text.
  std::vector<std::string> text;
  /// The places of columns with an empty header cell, such as a data frame's index.
  std::vector<std::size_t> unnamed;
};

/// Decides which columns are read, under which names and with which types. `first` is the header or,
/// without one, the first row.
[[nodiscard]] ColumnSelection select_columns(const Record& first, const LineReader& lines,
                                             const TableOptions& options,
                                             const std::set<std::size_t>& text_columns);

}  // namespace hetool::csv
