#pragma once

#include "kernels/backend.h"

namespace hetool::bench {

/// A back end that counts and times the tensor transforms of another. Kernels have no state of their own, so
/// there can be only one at a time.
class TransformMeter {
 public:
  struct Reading {
    std::size_t transforms = 0;
    /// Added up over all threads.
    double seconds = 0;
  };

  explicit TransformMeter(const kernels::Backend& measured);

  [[nodiscard]] const kernels::Backend& backend() const { return backend_; }
  /// Since the last reading.
  [[nodiscard]] static Reading read();

 private:
  kernels::Backend backend_;
};

}  // namespace hetool::bench
