#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/input.h"
#include "language/analysis/analysis.h"

namespace hetool::compile {

/// What one input file offers.
struct Source {
  std::string file;
  /// From NAME=FILE: its columns are NAME.column. Empty otherwise.
  std::string label;
  std::size_t rows = 0;
  bool rows_skipped = false;
  std::vector<language::InputColumn> columns;
  /// As in format::RowLayout; none for a table in the clear.
  std::vector<std::uint64_t> segments;

  /// A table that was cut down to one row is still not one row for all.
  [[nodiscard]] bool pairs_with_every_row() const { return rows == 1 && !rows_skipped; }
};

struct ColumnRef {
  std::size_t source = 0;
  std::size_t column = 0;
};

[[nodiscard]] std::vector<Source> sources_of(const std::vector<engine::Input>& inputs);
/// The same, but a public table of one row is a set of constants, which fold into the gates.
[[nodiscard]] std::vector<Source> sources_with_constants(const std::vector<engine::Input>& inputs);

}  // namespace hetool::compile
