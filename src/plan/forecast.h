#pragma once

#include "plan/schedule.h"

namespace hetool::plan {

/// What one batch takes on one thread.
struct Forecast {
  /// In transforms of one limb: for each step, and in all.
  std::vector<double> step_costs;
  double cost = 0;
  /// On the reference machine of docs/performance.md.
  double seconds = 0;
  std::size_t memory_bytes = 0;
};

[[nodiscard]] Forecast forecast(const Schedule& schedule, const bfv::Setting& setting);

}  // namespace hetool::plan
