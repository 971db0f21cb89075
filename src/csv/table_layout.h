#pragma once

#include <set>

#include "csv/record.h"
#include "csv/table_reader.h"

namespace hetool::csv {

struct TableLayout {
  char separator = ',';
  /// Neither the circuit nor a flag confirms the header.
  bool header_guessed = false;
  /// Lines with text that stand above the header.
  std::size_t title_lines = 0;
};

/// Finds the separator and the header, and leaves `lines` just before the header or, without one, the
/// first row. Refuses a header that could be data.
[[nodiscard]] TableLayout find_layout(LineReader& lines, const TableOptions& options);

/// For a job that takes numbers: the columns in which the lines that follow have text and no number. `first`
/// has been read: the header, or without one the first row.
[[nodiscard]] std::set<std::size_t> find_text_columns(const Record& first, LineReader& lines,
                                                      const TableOptions& options);

}  // namespace hetool::csv
