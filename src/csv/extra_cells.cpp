#include "csv/extra_cells.h"

#include "base/decimal.h"
#include "csv/cell_value.h"

namespace hetool::csv {
namespace {

/// As 52 and 000 do, which may be 52,000.
bool has_split_number(const Record& record) {
  for (std::size_t index = 1; index < record.width(); ++index) {
    std::string_view before = record[index - 1];
    if (before.starts_with('-')) before.remove_prefix(1);
    const std::string_view group = record[index].substr(0, record[index].find('.'));
    if (before.size() <= 3 && parse_decimal(before) > Word{0} && group.size() == 3 && parse_decimal(group))
      return true;
  }
  return false;
}

}  // namespace

ExtraCells::ExtraCells(const ColumnSelection& selection, char separator)
    : header_cells_(selection.cell_count),
      ends_are_unused_(selection.used.front().index > 0 && selection.used.back().index + 1 < selection.width),
      all_have_thousands_(separator == ',') {}

std::optional<ExtraCells::Suspect> ExtraCells::observe(const Record& record) {
  const std::size_t cells = record.cell_count();
  if (rows_++ == 0) first_row_cells_ = cells;
  are_alike_ = are_alike_ && cells == first_row_cells_;
  if (cells > header_cells_) {
    if (!first_) first_ = {record.line(), cells};
    // R gives the names of rows no header. They are in quotes, or else they count the rows or are words.
    all_start_with_names_ = all_start_with_names_ && cells == header_cells_ + 1 &&
                            (record.starts_with_quote() || parse_decimal(record[0]) == rows_ ||
                             (ends_are_unused_ && !resembles_value(record[0])));
    all_have_thousands_ = all_have_thousands_ && has_split_number(record);
  }
  return are_alike_ ? std::nullopt : first_;
}

std::optional<ExtraCells::Suspect> ExtraCells::ambiguous() const {
  if (!first_ || !(all_start_with_names_ || all_have_thousands_)) return std::nullopt;
  return Suspect{first_->line, first_->cells, all_start_with_names_};
}

}  // namespace hetool::csv
