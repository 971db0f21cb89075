#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "bench/memory.h"
#include "kernels/backend.h"
#include "runtime/speed.h"

/// The suites of `hetool bench`. Each checks the result of whatever it times.
namespace hetool::bench {

/// How long each operation is repeated, unless a suite has too many for that.
constexpr double kSampleSeconds = 0.5;

struct Timing {
  std::string name;
  runtime::Sample sample;
  std::size_t ring_dimension = 0;
  /// The size of all the primes that take part.
  double log2_modulus = 0;
  const kernels::Backend* backend = nullptr;
  /// Whatever else tells the suite's results apart, or is measured with them.
  std::map<std::string, double> figures;
  /// The process's, when the timing is made.
  std::uint64_t peak_bytes = peak_memory_bytes();
};

}  // namespace hetool::bench
