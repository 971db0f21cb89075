#pragma once

#include "kernels/backend.h"
#include "kernels/generic/unroll.h"

namespace hetool::kernels {

/// Fetches a plan's upcoming arrays bit by bit while a transform computes, so that memory's time is hidden.
/// It is done after four passes over the values.
template <typename Lane>
class Lookahead {
 public:
  HETOOL_INLINE Lookahead(Upcoming arrays, std::size_t length)
      : arrays_(arrays), end_(arrays.empty() ? 0 : length) {}

  /// A pass has dealt with so many more vectors.
  template <std::size_t Vectors>
  HETOOL_INLINE void advance() {
    constexpr std::size_t kWords = Vectors * Lane::kWidth / 4;
    // Steps of less than a cache line are those of a lane that memory keeps up with.
    if constexpr (kWords >= 8) {
      if (at_ >= end_) return;
      for (const Word* array : arrays_) prefetch<kWords>(array + at_);
      at_ += kWords;
    }
  }

 private:
  Upcoming arrays_;
  std::size_t at_ = 0;
  std::size_t end_;
};

}  // namespace hetool::kernels
