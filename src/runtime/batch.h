#pragma once

#include <variant>

#include "io/container.h"
#include "plan/schedule.h"
#include "runtime/public_values.h"
#include "schemes/bfv/evaluator.h"

namespace hetool::runtime {

struct EncryptedInput {
  const io::ContainerReader* file = nullptr;
  std::size_t column = 0;
};

/// The domain of real ciphertexts, for one batch of rows and one plaintext modulus. Threads may share it.
struct Batch {
  using Value = std::variant<std::monostate, bfv::Ciphertext, bfv::Lifted, rlwe::KeySwitcher>;
  using In = const plan::Inputs<Value>&;

  Value operator()(const plan::op::Load& load, In in) const;
  Value operator()(const plan::op::Sum& sum, In in) const;
  Value operator()(const plan::op::Mask& mask, In in) const;
  Value operator()(const plan::op::Lift& lift, In in) const;
  Value operator()(const plan::op::PrepareKey& key, In in) const;
  Value operator()(const plan::op::Multiply& product, In in) const;
  Value operator()(const plan::op::Store& store, In in) const;

  std::size_t index;
  /// The plaintext modulus's position. It is the plane of a whole value, and 0 where planes are bits.
  std::size_t pass;
  /// Names this evaluation, so that its masks are new to every ciphertext that it reads.
  const Digest& job_id;
  const bfv::Evaluator& evaluator;
  const ring::Slots& slots;
  /// By input port.
  const std::vector<EncryptedInput>& inputs;
  const PublicValues& public_values;
  const io::ContainerWriter& output;
};

}  // namespace hetool::runtime
