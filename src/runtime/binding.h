#pragma once

#include "circuit/circuit.h"

namespace hetool::runtime {

/// What one input file offers.
struct Source {
  std::string file;
  /// From NAME=FILE: its columns are NAME.column. Empty otherwise.
  std::string label;
  std::size_t rows = 0;
  bool rows_skipped = false;
  std::vector<ColumnSpec> columns;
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

/// Adds an output that passes each named column through.
void keep_columns(Circuit& circuit, const std::vector<std::string>& names,
                  const std::vector<Source>& sources);

/// Finds each input by its name, with or without a label, and checks its type and that the rows pair up.
[[nodiscard]] Binding bind_inputs(const Circuit& circuit, const std::vector<Source>& sources);

}  // namespace hetool::runtime
