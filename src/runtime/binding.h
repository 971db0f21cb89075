#pragma once

#include "circuit/circuit.h"
#include "circuit/program/syntax.h"

namespace hetool::runtime {

/// What one input file offers.
struct Source {
  std::string file;
  /// From NAME=FILE: its columns are NAME.column. Empty otherwise.
  std::string label;
  std::size_t rows = 0;
  bool rows_skipped = false;
  std::vector<ColumnSpec> columns;
  /// By column; none if each has its type's range.
  std::vector<Range> ranges;

  [[nodiscard]] Range range(std::size_t column) const {
    return ranges.empty() ? Range::of(columns[column].type) : ranges[column];
  }
};

struct ColumnRef {
  std::size_t source = 0;
  std::size_t column = 0;
};

struct Binding {
  /// For each input port.
  std::vector<ColumnRef> inputs;
  /// Of the result.
  std::size_t rows = 0;
  bool rows_skipped = false;
};

/// The program's circuit for the types and ranges that these columns have.
[[nodiscard]] Circuit compile(const program::Program& program, const std::vector<Source>& sources);

/// Adds an output that passes each named column through, bit by bit or whole.
void keep_columns(Circuit& circuit, const std::vector<std::string>& names, const std::vector<Source>& sources,
                  bool bit_sliced);

/// Finds each input by its name, with or without a label, and checks its type and that the rows pair up.
[[nodiscard]] Binding bind_inputs(const Circuit& circuit, const std::vector<Source>& sources);

}  // namespace hetool::runtime
