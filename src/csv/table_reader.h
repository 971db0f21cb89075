#pragma once

#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "csv/date_cells.h"
#include "table/table.h"

namespace hetool::csv {

struct TableOptions {
  /// From `--column`: always read, with these types.
  std::vector<ColumnSpec> declared;
  /// The circuit's inputs. If there are any, other columns are left out unless declared or kept.
  std::vector<ColumnSpec> expected;
  /// The same for a program whose inputs take their types from the files.
  std::vector<std::string> untyped;
  /// From `--keep`: read although the circuit does not use them.
  std::vector<std::string> kept;
  /// From `--type`: for columns that get no type above.
  std::optional<ColumnType> default_type;
  /// From `--header`: the header's line number, or 0 for none. Without it the header is looked for.
  std::optional<std::size_t> header_line;
  bool skip_missing = false;
  /// From `--decimal`: a point or a comma.
  std::optional<char> decimal_mark;
  /// From `--encoding`: that of a file with no byte-order mark.
  std::string encoding = "utf-8";
  /// Every column of numbers is wanted, whatever the names above are. A column that would get `default_type`
  /// is left out if its first lines hold text and no number.
  bool takes_numbers = false;
  /// The label of a regression. It is a bool if it holds text, or if nothing else gives it a type.
  std::string label;
  /// The types of `expected` are those of parameters, so a hint can say how to change one.
  bool declared_in_parameters = false;
  DateOrder date_order = DateOrder::unstated;

  [[nodiscard]] bool has_header() const { return header_line != std::size_t{0}; }
  /// The names of the circuit's inputs, typed or not.
  [[nodiscard]] std::vector<std::string> input_names() const {
    std::vector<std::string> names = untyped;
    for (const ColumnSpec& spec : expected) names.push_back(spec.name);
    return names;
  }
};

/// Reads delimited text as people save it. `name` is the file's name in messages.
/// A table need not hold every column that `options` names, but it must hold one, and at least one row.
[[nodiscard]] Table read_table(std::istream& input, const std::string& name, const TableOptions& options);

/// The same in blocks of `block_rows`, a multiple of 64, of which it keeps none. The last may be shorter, and
/// only that says whether rows were skipped.
void read_table_in_blocks(std::istream& input, const std::string& name, const TableOptions& options,
                          std::size_t block_rows, const std::function<void(Table)>& take);

}  // namespace hetool::csv
