#pragma once

#include <variant>
#include <vector>

#include "drivers/exact/run/public_values.h"
#include "drivers/exact/run/unfolder.h"
#include "drivers/exact/schedule/schedule.h"
#include "engine/run.h"
#include "schemes/exact/evaluator.h"

namespace hetool::exact {

/// The domain of real ciphertexts, for one batch of rows and one plaintext modulus. Threads may share it.
struct Batch {
  using Value = std::variant<std::monostate, Ciphertext, Lifted, PreparedKey, std::vector<Rotator>,
                             rlwe::ShiftKey, rlwe::Hoisted>;
  using In = const schedule::Inputs<Value>&;

  Value operator()(const op::Load& load, In in) const;
  Value operator()(const op::Sum& sum, In in) const;
  Value operator()(const op::Mask& mask, In in) const;
  Value operator()(const op::Lift& lift, In in) const;
  Value operator()(const op::PrepareKey& key, In in) const;
  Value operator()(const op::Multiply& product, In in) const;
  Value operator()(const op::MultiplyPlain& product, In in) const;
  /// This batch's share of the sum.
  Value operator()(const op::Accumulate& sum, In in) const;
  Value operator()(const op::PrepareRotations& keys, In in) const;
  Value operator()(const op::SumSlots& sum, In in) const;
  Value operator()(const op::PrepareShift& key, In in) const;
  Value operator()(const op::Hoist& hoist, In in) const;
  Value operator()(const op::Rotate& rotation, In in) const;
  Value operator()(const op::Store& store, In in) const;
  void accumulate(Value& total, const Value& term) const {
    evaluator.add(std::get<Ciphertext>(total), std::get<Ciphertext>(term));
  }

  const Wiring& wiring;
  const engine::Run& run;
  std::size_t index;
  std::size_t plain_prime;
  const Evaluator& evaluator;
  const ring::Slots& slots;
  const PublicValues& public_values;
  Unfolder& unfolder;
};

}  // namespace hetool::exact
