#pragma once

#include "drivers/ckks/schedule/schedule.h"
#include "drivers/exact/lower/wiring.h"
#include "engine/destination.h"
#include "language/interpret/real_cells.h"
#include "os/memory_fit.h"
#include "schedule/forecast.h"

namespace hetool::runtime::reals {

/// One evaluation, with every choice made.
struct Job {
  real::Circuit circuit;
  plan::reals::Schedule schedule;
  /// Of the inputs.
  io::RowLayout row_layout;
  /// For each input of the analysis.
  std::vector<EncryptedInput> encrypted;
  plan::Forecast forecast;
};

/// The memory of a batch's values in the clear.
[[nodiscard]] std::uint64_t public_bytes(const Job& job, std::size_t slots);

/// Streams the batches through the schedule. The interpreter gives the public columns.
void run_job(const Job& job, real::Interpreter& interpreter, const io::ContainerReader& key,
             Destination& output, const MemoryFit& memory, const Options& options);

}  // namespace hetool::runtime::reals
