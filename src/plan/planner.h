#pragma once

#include "plan/dataflow.h"

namespace hetool::plan {

/// Runs every value at the lowest level that its noise makes harmless, so the outputs keep nearly all the
/// budget that they could have. The schedule depends only on the arguments, never on the machine.
/// Check its `budget_bits`: a circuit that is too deep still gets one. `batches` is how many its totals
/// cover. With `runs_anyway`, one that is too deep by its bound is made as quiet as it can be.
[[nodiscard]] Schedule make_schedule(const Circuit& circuit, const InputEstimates& inputs,
                                     const exact::NoiseModel& model, std::size_t batches = 1,
                                     bool runs_anyway = false);

}  // namespace hetool::plan
