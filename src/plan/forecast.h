#pragma once

#include "plan/schedule.h"

namespace hetool::plan {

/// The work of an evaluation of one batch.
struct Forecast {
  /// In transforms of one limb: for each step under one plaintext modulus, and for all under all of them.
  std::vector<double> step_costs;
  double arithmetic = 0;
  /// Read or written, with their checksums: of the tables, and of the evaluation key.
  std::size_t file_limbs = 0;
  /// Those that the ring needs its tables for.
  std::size_t primes = 0;
  /// At the peak, in limbs and in all. Each thread after the first adds a few products' worth.
  std::size_t peak_limbs = 0;
  std::size_t memory_bytes = 0;

  /// All of it in one figure, with weights that are the same on every machine.
  [[nodiscard]] double cost(std::size_t dimension) const;
};

[[nodiscard]] Forecast forecast(const Schedule& schedule, const bfv::Setting& setting);

}  // namespace hetool::plan
