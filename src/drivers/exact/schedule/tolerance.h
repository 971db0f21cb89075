#pragma once

#include <vector>

#include "drivers/exact/schedule/dataflow.h"

namespace hetool::exact {

/// How much noise, as Noise::size_bits, would double what reaches an output if it were added at some place.
/// That is at least a value's own noise, and far more for one that only meets noisier values, as a round key
/// does.
struct Tolerances {
  /// For each node: at its result, and at its operands.
  std::vector<double> results;
  std::vector<double> operands;
  std::vector<double> output_ports;
};

[[nodiscard]] Tolerances find_tolerances(const std::vector<Node>& nodes, const InputEstimates& inputs,
                                         std::size_t output_ports, const NoiseModel& model,
                                         std::size_t batches, double least_at_outputs);

}  // namespace hetool::exact
