#pragma once

#include "plan/request.h"
#include "plan/trial.h"

namespace hetool::plan {

/// Every set that is worth trying, by rising ring dimension. Nothing is timed.
[[nodiscard]] std::vector<Trial> run_trials(const Workload& workload);

/// The fastest that is correct and secure. If there is none, the request is refused.
[[nodiscard]] const Choice& choose(const Workload& workload, const std::vector<Trial>& trials);

/// Both of those.
[[nodiscard]] Choice search_parameters(const Request& request);

/// How many squarings the noisiest result could still take.
[[nodiscard]] std::size_t spare_depth(const Choice& choice);

}  // namespace hetool::plan
