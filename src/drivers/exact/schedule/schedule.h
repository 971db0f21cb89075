#pragma once

#include <variant>

#include "circuit/circuit.h"
#include "schemes/exact/noise_model.h"

namespace hetool::plan {

/// One wire of one of a circuit's ports.
struct PortBit {
  std::size_t port = 0;
  std::size_t bit = 0;
};

namespace op {

struct Load {
  PortBit input;
  std::size_t level;
};
/// Takes any number of ciphertexts.
struct Sum {
  /// What it adds in the clear: a sum of wires that depend on no encrypted input.
  Gate plain;
  std::size_t level;
  /// Of the ciphertexts; none if all are 1.
  std::vector<mpz_class> weights;
};
struct Mask {
  std::size_t level;
  std::size_t serial;
};
/// Takes a ciphertext and, if the variant has them, a mask.
struct Lift {
  exact::Side side;
  exact::Tensor tensor;
};
struct PrepareKey {
  exact::Relinearisation method;
};
/// Takes a left and a right operand, and a prepared key.
struct Multiply {
  exact::ProductMethod method;
};
/// Takes a ciphertext.
struct MultiplyPlain {
  /// As in Sum.
  Gate plain;
  std::size_t level;
};
/// Takes a ciphertext. After the last batch, its result is the sum of what it gave for each.
struct Accumulate {
  std::size_t level;
};
struct PrepareRotations {
  exact::KeySwitch method;
};
/// Takes a ciphertext and prepared rotations.
struct SumSlots {
  exact::KeySwitch method;
};
/// Takes a ciphertext.
struct Store {
  PortBit output;
};

}  // namespace op

/// A step's result is named by its index.
struct Step {
  std::variant<op::Load, op::Sum, op::Mask, op::Lift, op::PrepareKey, op::Multiply, op::MultiplyPlain,
               op::Accumulate, op::PrepareRotations, op::SumSlots, op::Store>
      operation;
  std::vector<std::size_t> inputs;

  [[nodiscard]] bool accumulates() const { return std::holds_alternative<op::Accumulate>(operation); }
  [[nodiscard]] bool prepares_key() const {
    return std::holds_alternative<op::PrepareKey>(operation) ||
           std::holds_alternative<op::PrepareRotations>(operation);
  }
};

/// The steps from `first` to before `last`, which run once for each batch of rows, or else just once.
struct Section {
  std::size_t first = 0;
  std::size_t last = 0;
  bool each_batch = true;
};

/// The work of an evaluation, with every choice made. It is done once for each plaintext modulus.
struct Schedule {
  std::vector<Step> steps;
  /// Without totals there is one. Each total ends a pass over the batches, and its users begin another.
  std::vector<Section> sections;
  /// For each output port: the level of all its bits, and a bound that covers them all.
  std::vector<exact::Estimate> outputs;
  /// The least among the outputs.
  double budget_bits = 0;
};

template <typename Value>
using Inputs = std::vector<const Value*>;

/// Carries out one step in a domain: ciphertexts, noise bounds or costs. They all follow the same steps, so
/// what is predicted is what is done. A domain is a callable with an overload for each operation.
template <typename AnyStep, typename Domain, typename Value>
Value apply(const AnyStep& step, Domain& domain, const std::vector<Value>& values) {
  Inputs<Value> inputs;
  inputs.reserve(step.inputs.size());
  for (const std::size_t input : step.inputs) inputs.push_back(&values[input]);
  return std::visit([&](const auto& operation) -> Value { return domain(operation, inputs); },
                    step.operation);
}

/// Every step's result, in order.
template <typename Value, typename AnyStep, typename Domain>
std::vector<Value> walk(const std::vector<AnyStep>& steps, Domain& domain) {
  std::vector<Value> values;
  values.reserve(steps.size());
  for (const AnyStep& step : steps) values.push_back(plan::apply(step, domain, values));
  return values;
}

/// For each step, how often later ones take its result.
template <typename AnyStep>
[[nodiscard]] std::vector<std::size_t> count_readers(const std::vector<AnyStep>& steps) {
  std::vector<std::size_t> readers(steps.size());
  for (const AnyStep& step : steps)
    for (const std::size_t input : step.inputs) ++readers[input];
  return readers;
}

}  // namespace hetool::plan
