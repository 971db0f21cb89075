#pragma once

#include "plan/forecast.h"
#include "plan/real/schedule.h"

namespace hetool::plan::reals {

[[nodiscard]] Forecast forecast(const Schedule& schedule, const Parameters& parameters, std::size_t batches);

}  // namespace hetool::plan::reals
