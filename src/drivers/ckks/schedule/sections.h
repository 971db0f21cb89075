#pragma once

#include <vector>

#include "drivers/ckks/schedule/schedule.h"

namespace hetool::ckks {

/// Puts steps in order, and into passes over the batches. Each Average comes with one input, and leaves
/// packed with all others of its pass and level. What has a value for each row is done again in each pass
/// that needs it.
[[nodiscard]] Schedule arrange(const std::vector<Step>& steps, bool is_summary);

}  // namespace hetool::ckks
