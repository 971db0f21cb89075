#pragma once

#include "drivers/exact/search/search_space.h"
#include "search/trial.h"

namespace hetool::plan {

/// Why a trial does not work, as a phrase.
[[nodiscard]] std::string describe_failure(const Trial& trial, const Request& request);

/// For a request whose trials all failed: the constraint that binds, and the nearest requests that work.
/// Those have been tried. The last trials are this workload's.
[[nodiscard]] Error explain_refusal(const Workload& workload, const std::vector<Trial>& trials);

}  // namespace hetool::plan
