#pragma once

#include "drivers/exact/schedule/dataflow.h"

namespace hetool::plan {

struct Extent {
  /// Those that its totals cover, and the shards whose summaries are added up.
  std::size_t batches = 1;
  std::size_t shards = 1;
};

/// Runs every value at the lowest level that its noise makes harmless, so the outputs keep nearly all the
/// budget that they could have. The schedule depends only on the arguments, never on the machine.
/// Check its `budget_bits`: a circuit that is too deep still gets one. With `runs_anyway`, one that is too
/// deep by its bound is made as quiet as it can be.
[[nodiscard]] Schedule make_schedule(const Circuit& circuit, const InputEstimates& inputs,
                                     const exact::NoiseModel& model, Extent extent = {},
                                     bool runs_anyway = false);

}  // namespace hetool::plan
