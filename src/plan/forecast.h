#pragma once

#include "plan/schedule.h"

namespace hetool::plan {

/// The work of an evaluation.
struct Forecast {
  /// In transforms of one limb: for each step, once and under one plaintext modulus; and for all the work.
  std::vector<double> step_costs;
  double arithmetic = 0;
  /// Read or written, with their checksums: of the tables, and of the evaluation key.
  std::size_t file_limbs = 0;
  /// Whether prepared keys are few enough to be kept from one batch to the next.
  bool keeps_keys = false;
  /// Those that the ring needs its tables for.
  std::size_t primes = 0;
  /// At the peak, in limbs and in all. Each thread after the first adds a few products' worth.
  std::size_t peak_limbs = 0;
  std::size_t memory_bytes = 0;

  /// All of it in one figure, with weights that are the same on every machine.
  [[nodiscard]] double cost(std::size_t dimension) const;
};

[[nodiscard]] Forecast forecast(const Schedule& schedule, const bfv::Setting& setting,
                                std::size_t batches = 1);

/// No forecast for the circuit on a ring of this dimension has less cost for one batch.
[[nodiscard]] double least_cost(const Circuit& circuit, std::size_t dimension);

}  // namespace hetool::plan
