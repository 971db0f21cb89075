#pragma once

#include <variant>

#include "circuit/circuit.h"
#include "schemes/bfv/noise_model.h"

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
/// Takes a ciphertext and a mask.
struct Lift {
  bfv::Side side;
  bfv::Tensor tensor;
};
struct PrepareKey {
  bfv::Relinearisation method;
};
/// Takes a left and a right operand, and a prepared key.
struct Multiply {
  bfv::ProductMethod method;
};
/// Takes a ciphertext.
struct Store {
  PortBit output;
};

}  // namespace op

/// A step's result is named by its index.
struct Step {
  std::variant<op::Load, op::Sum, op::Mask, op::Lift, op::PrepareKey, op::Multiply, op::Store> operation;
  std::vector<std::size_t> inputs;
};

/// The work for one batch of rows, with every choice made. It is done once for each plaintext modulus.
struct Schedule {
  std::vector<Step> steps;
  /// For each output port: the level of all its bits, and a bound that covers them all.
  std::vector<bfv::Estimate> outputs;
  /// The least among the outputs.
  double budget_bits = 0;
};

template <typename Value>
using Inputs = std::vector<const Value*>;

/// Carries out one step in a domain: ciphertexts, noise bounds or costs. They all follow the same steps, so
/// what is predicted is what is done. A domain is a callable with an overload for each operation.
template <typename Domain, typename Value>
Value apply(const Step& step, Domain& domain, const std::vector<Value>& values) {
  Inputs<Value> inputs;
  inputs.reserve(step.inputs.size());
  for (const std::size_t input : step.inputs) inputs.push_back(&values[input]);
  return std::visit([&](const auto& operation) -> Value { return domain(operation, inputs); },
                    step.operation);
}

/// Every step's result, in order.
template <typename Value, typename Domain>
std::vector<Value> walk(const std::vector<Step>& steps, Domain& domain) {
  std::vector<Value> values;
  values.reserve(steps.size());
  for (const Step& step : steps) values.push_back(apply(step, domain, values));
  return values;
}

/// For each step, how often later ones take its result.
[[nodiscard]] inline std::vector<std::size_t> count_readers(const std::vector<Step>& steps) {
  std::vector<std::size_t> readers(steps.size());
  for (const Step& step : steps)
    for (const std::size_t input : step.inputs) ++readers[input];
  return readers;
}

}  // namespace hetool::plan
