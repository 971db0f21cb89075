#pragma once

#include "drivers/exact/search/search_space.h"
#include "search/trial.h"

namespace hetool::plan {

/// Every set that is worth trying, for each workload by rising ring dimension. Nothing is timed.
[[nodiscard]] std::vector<Trial> run_trials(const std::vector<Workload>& workloads);

/// The fastest that is correct and secure. If there is none, the request is refused.
[[nodiscard]] const Choice& choose(const std::vector<Workload>& workloads, const std::vector<Trial>& trials);

/// Both of those, or the search for CKKS, or a preset.
[[nodiscard]] Choice search_parameters(const Request& request);

/// How many squarings the noisiest result could still take.
[[nodiscard]] std::size_t spare_depth(const Choice& choice);

}  // namespace hetool::plan
