#pragma once

#include "search/request.h"

namespace hetool::plan {

/// The circuit of one `eval`.
struct Job {
  Circuit circuit;
  /// For each input port.
  std::vector<bool> encrypted;
};

/// One way to do what a request asks, whatever the ring.
struct Work {
  std::vector<Job> jobs;
  /// The circuits, their columns and depth, and the plaintext modulus, which with `exact_bits` only says
  /// which rings apply.
  ParameterSpec purpose;
  /// The plaintext moduli are free, so long as they tell this many bits apart.
  std::optional<std::size_t> exact_bits;
  bool sums_slots = false;

  [[nodiscard]] std::size_t multiplications() const;
};

/// For a request with circuits: its programs on whole integers and on bits, where each is possible, and its
/// netlists at each depth. What no way can do is refused.
[[nodiscard]] std::vector<Work> ways_to_run(const Request& request);

}  // namespace hetool::plan
