#pragma once

#include "ring/split/split_layout.h"

namespace hetool::ring {

/// The constants of a split ring's transform for one prime and back end: two Hankel matrices, each of which
/// takes x to the sums y[s] of x[p] h[p + s] over the group.
class SplitTables {
 public:
  enum Direction { evaluate, interpolate };
  using Kernels = std::array<std::vector<Word>, 2>;

  /// Here h is the periods, and their duals. The second also undoes the Montgomery factor of a product.
  SplitTables(const SplitLayout& layout, const Modulus& prime, const kernels::Backend& backend);
  /// For any h, and a prime that need only be 1 modulo the long axis.
  SplitTables(const SplitLayout& layout, const Modulus& prime, const kernels::Backend& backend,
              const Kernels& kernels);

  [[nodiscard]] kernels::TensorPlan plan(Direction direction, kernels::Upcoming upcoming = {}) const {
    return {.modulus = prime_,
            .axes = kernels::TensorAxes::periods,
            .twiddles = twiddles_.data(),
            .spectrum = leaves_[direction].words().data(),
            .upcoming = upcoming};
  }

 private:
  class Builder;

  Modulus prime_;
  std::vector<kernels::Factor> twiddles_;
  std::array<Buffer, 2> leaves_;
};

}  // namespace hetool::ring
