#pragma once

#include "language/analysis/analysis.h"

/// Turns a summary into one column of cells, and a finish that computes its outputs from those.
namespace hetool::language {

/// Whether it is a summary that has no finish, and could have one.
[[nodiscard]] bool can_open(const Analysis& analysis);
/// Whether an output divides aggregates, or takes another function of them.
[[nodiscard]] bool ends_in_functions(const Analysis& analysis);
/// Whether an output can be computed only in the clear.
[[nodiscard]] bool has_deferred_outputs(const Analysis& analysis);

/// The cells are its exact outputs as they stand. It does nothing if those would be more than `slots`, or
/// have more values than `capacity`.
void open_outputs(Analysis& analysis, std::size_t slots, const mpz_class& capacity);

/// The cells are its sums and means. They are integers if all are and `on_reals` is not set.
void open_aggregates(Analysis& analysis, bool on_reals);

struct WantedCell {
  NodeId node = 0;
  std::string text;
  CellTolerance tolerance;
};

/// Makes these the only output, and adds them to the finish. A node may be an integer.
void open_real_cells(Analysis& analysis, const std::vector<WantedCell>& cells, Finish finish);

}  // namespace hetool::language
