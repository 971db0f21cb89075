#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "csv/cell_value.h"
#include "csv/line_reader.h"
#include "table/numbers/interval.h"

namespace hetool::csv {

/// Reads the reals of one table, and works out whether its decimal mark is a point or a comma.
class RealCells {
 public:
  /// `mark` is from `--decimal`.
  RealCells(std::optional<char> mark, char separator) : stated_(mark), separator_(separator) {}

  /// Into two words. `range` is that of the type.
  [[nodiscard]] std::optional<CellProblem> parse(std::string_view cell, const ColumnType& type,
                                                 const Interval& range, std::size_t line,
                                                 std::span<Word> value);

  /// For any number that may have decimals: refuses a mark that is not the table's.
  [[nodiscard]] std::optional<CellProblem> check_mark(std::string_view cell, std::size_t line);

  /// Whether a mark so far may have parted thousands, or none has come yet.
  [[nodiscard]] bool wants_evidence() const { return !stated_ && !is_certain_; }
  /// A cell that is not read as a real may still show the table's decimal mark.
  void observe(std::string_view cell, std::size_t line);

  /// After the last row: refuses if every mark could have parted thousands, and the separator or another
  /// column speaks for that.
  void refuse_ambiguous_mark(const LineReader& lines) const;

 private:
  std::optional<char> stated_;
  char separator_;
  std::optional<char> seen_;
  std::size_t first_line_ = 0;
  /// Some cell has had it where no thousands separator can stand.
  bool is_certain_ = false;
  /// For a point and for a comma: the first line on which another cell shows it as the decimal mark.
  std::map<char, std::size_t> shown_elsewhere_;
};

/// With either mark, and whatever its size.
[[nodiscard]] std::optional<Decimal> parse_any_real(std::string_view cell);

}  // namespace hetool::csv
