#pragma once

#include "drivers/exact/lower/wiring.h"
#include "engine/destination.h"
#include "os/memory_fit.h"
#include "schedule/forecast.h"

namespace hetool::runtime {

/// An evaluation with every choice made.
struct Job {
  Wiring wiring;
  plan::Schedule schedule;
  plan::Forecast forecast;
};

/// Runs each section of the schedule, for each plaintext modulus. Only one batch is in memory at a time.
/// `job_id` names the evaluation, so that its masks are new to every ciphertext that it reads.
void run_job(const Job& job, const Digest& job_id, const io::ContainerReader& key, Destination& output,
             const MemoryFit& memory, const Options& options);

}  // namespace hetool::runtime
