#pragma once

#include <functional>

#include "circuit/encoding.h"
#include "circuit/program/graph.h"

namespace hetool::program {

/// What is public about a column.
struct InputColumn {
  ColumnSpec spec;
  Encoding encoding;
  bool encrypted = true;
};

/// What a program runs on.
struct Surroundings {
  /// Finds the column of a name, or throws. It is told the type that the program declares, if any.
  std::function<InputColumn(const std::string& name, const std::optional<ColumnType>& declared)> find_column;
  /// How many there are or, before that is known, may be.
  Range rows;
  /// That of the type `mod`, or 0.
  Word modulus = 0;
};

struct OutputColumn {
  ColumnSpec spec;
  /// For each row of a summary, or else once. Only a fraction has denominators.
  std::vector<NodeId> values;
  std::vector<NodeId> denominators;
  std::size_t place = 0;
};

/// A program with every name found, every type checked and every range known.
struct Analysis {
  Graph graph;
  std::vector<InputColumn> inputs;
  std::vector<OutputColumn> outputs;
  /// 0 if the result has a row for each row of the inputs.
  std::size_t summary_rows = 0;

  /// Of all the nodes' values.
  [[nodiscard]] Range range_of(const std::vector<NodeId>& nodes) const;
};

/// A result that has no type by the rules of the operators gets the smallest that holds its range.
/// The analysis keeps a reference to the program.
[[nodiscard]] Analysis analyse(const Program& program, const Surroundings& surroundings);

}  // namespace hetool::program
