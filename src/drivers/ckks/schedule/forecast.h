#pragma once

#include "drivers/ckks/schedule/schedule.h"
#include "params/parameters.h"
#include "schedule/forecast.h"

namespace hetool::ckks {

[[nodiscard]] schedule::Forecast forecast(const Schedule& schedule, const Parameters& parameters,
                                          std::size_t batches);

}  // namespace hetool::ckks
