#pragma once

#include <variant>

#include "circuit/clear.h"
#include "io/container.h"
#include "plan/schedule.h"
#include "ring/bit_slots.h"
#include "schemes/bfv/evaluator.h"

namespace hetool::runtime {

struct EncryptedInput {
  const io::ContainerReader* file = nullptr;
  std::size_t column = 0;
};

/// The domain of real ciphertexts, for one batch of rows. Threads may share it.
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
  /// Names this evaluation, so that its masks are new to every ciphertext that it reads.
  const Digest& job_id;
  const bfv::Evaluator& evaluator;
  const ring::BitSlots& slots;
  /// By input port.
  const std::vector<EncryptedInput>& inputs;
  const WireValues& public_wires;
  const io::ContainerWriter& output;
};

}  // namespace hetool::runtime
