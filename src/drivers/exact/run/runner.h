#pragma once

#include "drivers/exact/schedule/schedule.h"
#include "drivers/exact/wiring.h"
#include "engine/run.h"

namespace hetool::exact {

/// Runs each section of the schedule, for each plaintext prime. Only one batch is in memory at a time.
void run_schedule(const Wiring& wiring, const Schedule& schedule, const engine::Run& run);

}  // namespace hetool::exact
