#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "language/functions/operators.h"
#include "table/encoding.h"

namespace hetool::language {

/// What is public about a column.
struct InputColumn {
  ColumnSpec spec;
  Encoding encoding;
  bool encrypted = true;
  /// The value of a public real that is the same in every row.
  std::optional<Real> constant;
  PaddingFacts padding;
};

/// What a query runs on.
struct Catalog {
  /// Finds the column of a name, or throws. It is told the type that the program declares, if any.
  std::function<InputColumn(const std::string& name, const std::optional<ColumnType>& declared)> find_column;
  /// How many there are or, before that is known, may be.
  Range rows;
  /// That of the type `mod`, or 0.
  Word modulus = 0;
  /// For a built-in that takes every column: the names of all that it can.
  std::vector<std::string> numbers;
};

/// How far a real cell, which lies in [-1, 1], may be off.
struct CellTolerance {
  /// What the precision that `paramgen` aims for is relative to.
  double unit = 0x1p-20;
  /// `eval` refuses only past this, since `decrypt` prints just the digits that are right.
  double limit = 0x1p-6;
};

struct OutputColumn {
  ColumnSpec spec;
  /// For each row of a summary, or else once. A fraction has denominators, and so may a real.
  std::vector<NodeId> values;
  std::vector<NodeId> denominators;
  std::size_t place = 0;

  /// What the default precision of a real is relative to. With none, any precision will do.
  std::optional<double> unit = 1;
  /// Unless it is 0, the column is not shown: the result is right only if the sizes of all the columns with
  /// this number add up to at most 1.
  std::uint8_t guard = 0;
  /// For each row of a column of real cells.
  std::vector<CellTolerance> tolerances;
};

/// A query with every name found, every type checked and every range known.
struct Analysis {
  Graph graph;
  std::vector<InputColumn> inputs;
  std::vector<OutputColumn> outputs;
  /// 0 if the result has a row for each row of the inputs.
  std::size_t summary_rows = 0;
  /// That of the query, with the places of what it opens. A summary then has one column, with a row for each
  /// cell.
  std::optional<Finish> finish;

  /// Returns its value.
  Value add_input(InputColumn column);
  /// One value for each row of a summary, or else one. Its type is theirs, or the least that holds them.
  OutputColumn& add_output(const std::string& name, std::size_t place, std::vector<Value> values);
  void add_summary(const std::string& name, NodeId value, std::optional<double> unit, std::uint8_t guard = 0);

  /// Whether an input or an output is a real.
  [[nodiscard]] bool has_reals() const;
  /// What is public about the values of a column, in this form.
  [[nodiscard]] Encoding encoding_of(const OutputColumn& output, Form form) const;
  /// The encrypted integer that the column merely passes on, if there is one.
  [[nodiscard]] const InputColumn* passed_input(const OutputColumn& output) const;
  /// The range of all the nodes' values.
  [[nodiscard]] Range range_of(const std::vector<NodeId>& nodes) const;
};

/// The part of `analyse` for a query that has a finish.
void analyse_opening(const Query& query, const Catalog& catalog, Analysis& analysis);

/// A result that has no type by the rules of the operators gets the smallest that holds its range.
/// The analysis keeps a reference to the query.
[[nodiscard]] Analysis analyse(const Query& query, const Catalog& catalog);

}  // namespace hetool::language
