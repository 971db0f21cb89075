#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "compile/computation.h"
#include "compile/job.h"
#include "compile/sources.h"
#include "engine/input.h"

namespace hetool::compile {

struct KeptColumn {
  ColumnSpec spec;
  ColumnRef origin;
};

/// Which columns a computation reads, and the rows that they have together.
struct Binding {
  /// For each input of the job.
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

struct Bound {
  Binding binding;
  Job job;
};

/// Finds each input by its name, with or without a label, and checks its type and that the rows pair up.
/// `kept` names columns to pass through, and `modulus` is that of the type `mod`.
[[nodiscard]] Bound bind(const Computation& computation, const std::vector<std::string>& kept,
                         const std::vector<Source>& sources, Word modulus);

/// The job's inputs, and then the columns that it keeps.
[[nodiscard]] std::vector<engine::Feed> feeds_of(const Binding& binding,
                                                 const std::vector<engine::Input>& inputs);

}  // namespace hetool::compile
