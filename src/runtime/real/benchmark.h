#pragma once

#include "plan/parameters.h"

namespace hetool::runtime::reals {

struct Timing {
  std::string name;
  /// The median.
  double seconds = 0;
  std::size_t runs = 0;
};

/// With so many primes, whatever their security.
[[nodiscard]] Parameters parameters_to_time(std::size_t dimension, std::size_t primes,
                                            std::size_t special_primes);

/// Each operation of CKKS at the top level, under keys that are thrown away. Each result is decrypted and
/// checked.
[[nodiscard]] std::vector<Timing> time_operations(const Parameters& parameters,
                                                  const kernels::Backend& backend);

}  // namespace hetool::runtime::reals
