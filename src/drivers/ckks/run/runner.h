#pragma once

#include <cstdint>

#include "drivers/ckks/schedule/schedule.h"
#include "engine/run.h"
#include "language/interpret/interpreter.h"

namespace hetool::ckks {

/// The memory of a batch's values in the clear.
[[nodiscard]] std::uint64_t public_bytes(const Schedule& schedule, std::size_t slots);

/// Streams the batches through the schedule. The interpreter gives the public columns.
void run_schedule(const Circuit& circuit, const Schedule& schedule, language::Interpreter& interpreter,
                  const engine::Run& run);

}  // namespace hetool::ckks
