#pragma once

#include <vector>

#include "drivers/exact/schedule/dataflow.h"

namespace hetool::exact {

struct Extent {
  /// Those that its totals cover, and the shards whose summaries are added up.
  std::size_t batches = 1;
  std::size_t shards = 1;
  /// The outputs need keep no budget, so every value runs as low as they can bear, from its load on.
  bool is_final = false;
  /// The budget is what so many floods would leave.
  std::size_t floods = 0;
};

/// Runs every value at the lowest level that its noise makes harmless, so the outputs keep nearly all the
/// budget that they could have. The schedule depends only on the arguments, never on the machine.
/// Check its `budget_bits`: a circuit that is too deep still gets one. With `runs_anyway`, one that is too
/// deep by its bound is made as quiet as it can be.
[[nodiscard]] Schedule make_schedule(const Circuit& circuit, const InputEstimates& inputs,
                                     const NoiseModel& model, Extent extent = {}, bool runs_anyway = false);

/// The same for a dataflow, which serves any parameters.
[[nodiscard]] Schedule make_schedule(const std::vector<Node>& nodes, std::size_t output_ports,
                                     const InputEstimates& inputs, const NoiseModel& model, Extent extent,
                                     bool runs_anyway);

}  // namespace hetool::exact
