#pragma once

#include "drivers/exact/schedule/schedule.h"
#include "schedule/forecast.h"

namespace hetool::exact {

[[nodiscard]] schedule::Forecast forecast(const Schedule& schedule, const Context& context,
                                          std::size_t batches = 1);

}  // namespace hetool::exact
