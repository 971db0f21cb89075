#pragma once

#include <vector>

#include "engine/destination.h"
#include "engine/input.h"
#include "engine/options.h"
#include "format/container.h"
#include "os/memory_fit.h"
#include "schedule/forecast.h"

namespace hetool::engine {

/// All that one evaluation works with, whatever its scheme.
struct Run {
  const format::ContainerReader& key;
  /// For each input of the job.
  const std::vector<Feed>& feeds;
  /// The rows of the inputs.
  const format::RowLayout& rows;
  const schedule::Forecast& forecast;
  Destination& destination;
  const os::MemoryFit& memory;
  const Options& options;

  [[nodiscard]] const Parameters& parameters() const { return key.header().parameters; }
};

}  // namespace hetool::engine
