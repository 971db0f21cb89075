#pragma once

#include "drivers/ckks/schedule/schedule.h"
#include "schedule/forecast.h"

namespace hetool::plan::reals {

[[nodiscard]] Forecast forecast(const Schedule& schedule, const Parameters& parameters, std::size_t batches);

}  // namespace hetool::plan::reals
