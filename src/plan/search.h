#pragma once

#include <optional>

#include "plan/parameters.h"
#include "security/guidelines.h"

namespace hetool::plan {

struct Request {
  /// Each runs on the outputs of those before it, and on fresh ciphertexts for its other inputs.
  std::vector<Circuit> circuits;
  Settings settings;
  int security_bits = security::kRequiredBits;
  std::optional<std::size_t> cyclotomic_index;
  std::optional<std::size_t> ring_dimension;
};

struct Choice {
  Parameters parameters;
  /// Left after the last circuit.
  double budget_bits = 0;
  /// For one batch on one thread: the time of all the circuits, and the memory of the largest.
  double seconds = 0;
  std::size_t memory_bytes = 0;
};

/// The fastest parameters that are correct and secure. It plans each candidate just as evaluation will.
[[nodiscard]] Choice search_parameters(const Request& request);

}  // namespace hetool::plan
