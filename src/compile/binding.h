#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "compile/job.h"
#include "engine/input.h"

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

/// Which columns a computation reads, and the rows that they have together.
struct Binding {
  /// For each input of the job, and then for each column that it keeps.
  std::vector<ColumnRef> inputs;
  std::size_t rows = 1;
  bool rows_skipped = false;
  std::vector<std::uint64_t> segments;
  /// Those that take part.
  std::set<std::size_t> sources;
  /// What the user should know of how the tables were brought together.
  std::vector<std::string> notices;

  void announce() const;
};

struct Bound {
  Binding binding;
  Job job;
};

/// Finds each input by its name, with or without a label, and checks its type and that the rows pair up.
/// `kept` names columns to pass through, and `modulus` is that of the type `mod`.
[[nodiscard]] Bound bind(const Computation& computation, const std::vector<std::string>& kept,
                         const std::vector<Source>& sources, Word modulus);

[[nodiscard]] std::vector<engine::Feed> feeds_of(const Binding& binding,
                                                 const std::vector<engine::Input>& inputs);

}  // namespace hetool::compile
