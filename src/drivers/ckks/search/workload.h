#pragma once

#include "drivers/ckks/schedule/schedule.h"
#include "search/request.h"

namespace hetool::plan::reals {

/// The circuit of one `eval`, and the column of each input of its analysis.
struct Job {
  real::Circuit circuit;
  std::vector<ColumnSpec> inputs;
};

/// The chain of a request's programs, for tables of one length.
struct Scenario {
  std::size_t rows = 0;
  std::vector<Job> jobs;
};

/// What parameters for CKKS are planned for, whatever the ring.
struct Work {
  /// The most rows come first. Few rows may need a larger scale, since noise in unused slots weighs more.
  std::vector<Scenario> scenarios;
  /// All but the ring, the moduli and the scale.
  ParameterSpec purpose;
  /// It stands for any computation of its depth.
  bool is_general = false;
  bool has_means = false;
};

/// It refuses what makes no sense, and throws real::OutOfReach if a lower precision might do.
[[nodiscard]] Work work_for(const Request& request);

}  // namespace hetool::plan::reals
