#pragma once

#include <variant>

#include "drivers/exact/run/public_values.h"
#include "drivers/exact/schedule/schedule.h"
#include "engine/destination.h"
#include "format/container.h"
#include "schemes/exact/evaluator.h"

namespace hetool::runtime {

/// The domain of real ciphertexts, for one batch of rows and one plaintext modulus. Threads may share it.
struct Batch {
  using Value = std::variant<std::monostate, exact::Ciphertext, exact::Lifted, exact::PreparedKey,
                             std::vector<exact::Rotator>>;
  using In = const plan::Inputs<Value>&;

  /// What all batches share, as in `run_job`.
  struct Surroundings {
    const Wiring& wiring;
    const Digest& job_id;
    const io::ContainerReader& key;
    const Destination& output;
  };

  Value operator()(const plan::op::Load& load, In in) const;
  Value operator()(const plan::op::Sum& sum, In in) const;
  Value operator()(const plan::op::Mask& mask, In in) const;
  Value operator()(const plan::op::Lift& lift, In in) const;
  Value operator()(const plan::op::PrepareKey& key, In in) const;
  Value operator()(const plan::op::Multiply& product, In in) const;
  Value operator()(const plan::op::MultiplyPlain& product, In in) const;
  /// This batch's share of the sum.
  Value operator()(const plan::op::Accumulate& sum, In in) const;
  Value operator()(const plan::op::PrepareRotations& keys, In in) const;
  Value operator()(const plan::op::SumSlots& sum, In in) const;
  Value operator()(const plan::op::Store& store, In in) const;
  void accumulate(Value& total, const Value& term) const {
    evaluator.add(std::get<exact::Ciphertext>(total), std::get<exact::Ciphertext>(term));
  }

  const Surroundings& job;
  std::size_t index;
  /// The plaintext modulus's position.
  std::size_t pass;
  const exact::Evaluator& evaluator;
  const ring::Slots& slots;
  const PublicValues& public_values;
};

}  // namespace hetool::runtime
