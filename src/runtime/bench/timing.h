#pragma once

#include <map>
#include <string>

#include "kernels/backend.h"

/// The suites of `hetool bench`. Each checks the result of whatever it times.
namespace hetool::runtime::bench {

/// How long each operation is repeated, unless a suite has too many for that.
constexpr double kSampleSeconds = 0.5;

struct Timing {
  std::string name;
  /// The median.
  double seconds = 0;
  std::size_t runs = 0;
  std::size_t ring_dimension = 0;
  /// Of all the primes that take part.
  double log2_modulus = 0;
  const kernels::Backend* backend = nullptr;
  /// Whatever else tells the suite's results apart, or is measured with them.
  std::map<std::string, double> figures;
};

}  // namespace hetool::runtime::bench
