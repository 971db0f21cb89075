#pragma once

#include "ring/fermat/fermat_layout.h"

namespace hetool::ring {

/// The constants of the tensor transform for one ring, prime and back end.
class TensorTables {
 public:
  TensorTables(const FermatLayout& layout, const Modulus& prime, const kernels::Backend& backend);

  [[nodiscard]] kernels::TensorPlan forward_plan(kernels::Upcoming upcoming = {}) const {
    return plan(forward_, upcoming);
  }
  /// Also undoes the Montgomery factor of a product.
  [[nodiscard]] kernels::TensorPlan inverse_plan(kernels::Upcoming upcoming = {}) const {
    return plan(inverse_, upcoming);
  }

 private:
  struct Direction {
    std::vector<kernels::Factor> small_middle;
    std::vector<kernels::Factor> large_middle;
    std::vector<Word> spectrum;
  };
  class Builder;

  [[nodiscard]] kernels::TensorPlan plan(const Direction& direction, kernels::Upcoming upcoming) const;

  Modulus prime_;
  kernels::TensorAxes axes_;
  std::vector<kernels::Factor> twiddles_;
  std::vector<Word> twist_;
  Direction forward_;
  Direction inverse_;
};

}  // namespace hetool::ring
