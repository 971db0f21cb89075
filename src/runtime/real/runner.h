#pragma once

#include "circuit/real/interpreter.h"
#include "plan/real/schedule.h"
#include "runtime/destination.h"
#include "runtime/wiring.h"

namespace hetool::runtime::reals {

/// One evaluation, with every choice made.
struct Job {
  real::Circuit circuit;
  plan::reals::Schedule schedule;
  /// Of the inputs.
  io::RowLayout row_layout;
  /// For each input of the analysis.
  std::vector<EncryptedInput> encrypted;
};

/// Streams the batches through the schedule. The interpreter gives the public columns.
void run_job(const Job& job, real::Interpreter& interpreter, const io::ContainerReader& key,
             Destination& output, const Options& options);

}  // namespace hetool::runtime::reals
