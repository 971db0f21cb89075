#pragma once

#include <set>

#include "circuit/circuit.h"
#include "language/analysis/analysis.h"

namespace hetool::runtime {

/// What one input file offers.
struct Source {
  std::string file;
  /// From NAME=FILE: its columns are NAME.column. Empty otherwise.
  std::string label;
  std::size_t rows = 0;
  bool rows_skipped = false;
  std::vector<program::InputColumn> columns;
  /// As in io::RowLayout; none for a table in the clear.
  std::vector<std::uint64_t> segments;

  /// A table that was cut down to one row is still not one row for all.
  [[nodiscard]] bool pairs_with_every_row() const { return rows == 1 && !rows_skipped; }
};

struct ColumnRef {
  std::size_t source = 0;
  std::size_t column = 0;
};

struct KeptColumn {
  ColumnSpec spec;
  ColumnRef origin;
};

/// Which columns a computation reads, and the rows that they have together.
struct Binding {
  /// For each input of the circuit or of the analysis.
  std::vector<ColumnRef> inputs;
  std::vector<KeptColumn> kept;
  std::size_t rows = 1;
  bool rows_skipped = false;
  std::vector<std::uint64_t> segments;
  /// Those that take part.
  std::set<std::size_t> sources;
  /// What the user should know of how the tables were brought together.
  std::vector<std::string> notices;

  void announce() const;
};

struct BoundProgram {
  Binding binding;
  program::Analysis analysis;
};

/// Both find each input by its name, with or without a label, and check its type and that the rows pair up.
/// `kept` names columns to pass through, and `modulus` is that of the type `mod`.
[[nodiscard]] Binding bind_circuit(const Circuit& circuit, const std::vector<std::string>& kept,
                                   const std::vector<Source>& sources);
[[nodiscard]] BoundProgram bind_program(const program::Program& program, const std::vector<std::string>& kept,
                                        const std::vector<Source>& sources, Word modulus);

}  // namespace hetool::runtime
