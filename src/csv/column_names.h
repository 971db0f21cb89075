#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "csv/table_reader.h"

namespace hetool::csv {

/// Whether a spreadsheet would run it as a formula; and whether it would fall apart, or lose its ends.
[[nodiscard]] bool needs_guard(std::string_view name);
[[nodiscard]] bool needs_quotes(std::string_view text);

/// A name, or the word of an enum, as it goes into a cell: behind an apostrophe if a spreadsheet would run it
/// as a formula, and in quotes if it holds a separator.
[[nodiscard]] std::string cell_of(std::string_view name);

/// The name in a header cell, without that apostrophe and on one line.
[[nodiscard]] std::string name_in(std::string_view cell);

/// What the circuit or a flag says about a column that it names.
struct ColumnRequest {
  std::string_view name;
  std::optional<ColumnType> type;
};

[[nodiscard]] std::optional<ColumnRequest> find_request(std::string_view name, const TableOptions& options);

/// Joins the first few items with commas and counts the rest.
[[nodiscard]] std::string short_list(const std::vector<std::string>& items);

}  // namespace hetool::csv
