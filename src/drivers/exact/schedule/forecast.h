#pragma once

#include "drivers/exact/schedule/schedule.h"
#include "schedule/forecast.h"

namespace hetool::exact {

/// `plain_primes` is as in format::Primes.
[[nodiscard]] schedule::Forecast forecast(const Schedule& schedule, const Context& context,
                                          std::size_t batches = 1, std::size_t plain_primes = 0);

}  // namespace hetool::exact
