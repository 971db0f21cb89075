#pragma once

#include <map>
#include <memory>

#include "compile/plan.h"

namespace hetool::runtime {

/// Re-randomises and floods the outputs that a plan names. It keeps a reference to the plan, and threads may
/// share it.
class Concealer {
 public:
  Concealer(const compile::Plan& plan, const format::ContainerReader& key, const engine::Options& options);

  /// Nothing for an output that stays as it is.
  [[nodiscard]] std::optional<rlwe::Ciphertext> operator()(std::size_t column, std::size_t wire,
                                                           const rlwe::Ciphertext& value) const;

  /// The memory that it takes on one thread.
  [[nodiscard]] static std::uint64_t bytes(const compile::Plan& plan, const Parameters& parameters);

 private:
  const compile::Plan* plan_;
  std::unique_ptr<ring::Ring> ring_;
  /// By the count of primes.
  std::map<std::size_t, rlwe::PublicKey> keys_;
};

}  // namespace hetool::runtime
