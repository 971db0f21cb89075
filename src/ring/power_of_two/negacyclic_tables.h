#pragma once

#include <vector>

#include "base/buffer.h"
#include "kernels/backend.h"

namespace hetool::ring {

/// The constants of the NTT modulo X^n + 1 for one length, prime and back end.
/// Its root psi is `rns::root_of_unity(prime, 2 n)`.
class NegacyclicTables {
 public:
  NegacyclicTables(std::size_t length, const kernels::Modulus& prime, const kernels::Backend& backend);
  /// For another tree of the same shape, with a twiddle for each node.
  NegacyclicTables(const Buffer& by_node, const kernels::Modulus& prime, const kernels::Backend& backend);

  /// Entry k is psi to the power of k with its bits reversed.
  [[nodiscard]] static Buffer twiddles_by_node(std::size_t length, const kernels::Modulus& prime);

  /// Its inverse also undoes the Montgomery factor of a product.
  [[nodiscard]] kernels::NegacyclicPlan plan(kernels::Upcoming upcoming = {}) const;
  /// Its inverse gives half of that.
  [[nodiscard]] kernels::NegacyclicPlan halving_plan() const;

  /// Where an operand holds the value at psi^exponent, for an odd exponent below 2 n.
  [[nodiscard]] std::size_t position(std::size_t exponent) const;

 private:
  /// Where entry `entry` of a leaf lies, if each leaf has `entries`.
  [[nodiscard]] std::size_t in_lanes(std::size_t leaf, std::size_t entry, std::size_t entries) const;

  kernels::Modulus prime_;
  std::size_t lanes_;
  std::size_t leaves_;
  std::vector<kernels::Factor> twiddles_;
  Buffer leaf_twiddles_;
  kernels::Factor scale_;
  kernels::Factor scaled_root_twiddle_;
  kernels::Factor half_scale_;
  kernels::Factor half_scaled_root_twiddle_;
};

}  // namespace hetool::ring
