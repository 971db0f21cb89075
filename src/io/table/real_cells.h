#pragma once

#include "circuit/real/interval.h"
#include "io/table/cell_value.h"

namespace hetool {

/// Reads the reals of one table, and works out whether its decimal mark is a point or a comma.
class RealCells {
 public:
  /// `mark` is from `--decimal`.
  RealCells(std::optional<char> mark, char separator) : stated_(mark), separator_(separator) {}

  /// Into two words. `range` is that of the type.
  [[nodiscard]] std::optional<CellProblem> parse(std::string_view cell, const ColumnType& type,
                                                 const Interval& range, std::size_t line,
                                                 std::span<Word> value);

  struct Ambiguity {
    std::size_t line = 0;
    CellProblem problem;
  };
  /// After the last row: if every mark could have parted thousands, and the separator does not settle it.
  [[nodiscard]] std::optional<Ambiguity> ambiguity() const;

 private:
  std::optional<char> stated_;
  char separator_;
  std::optional<char> seen_;
  std::size_t first_line_ = 0;
  /// Some cell has had it where no thousands separator can stand.
  bool is_certain_ = false;
};

/// With either mark, and whatever its size.
[[nodiscard]] std::optional<Decimal> parse_any_real(std::string_view cell);

}  // namespace hetool
