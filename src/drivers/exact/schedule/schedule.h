#pragma once

#include <variant>
#include <vector>

#include "circuit/circuit.h"
#include "schedule/steps.h"
#include "schemes/exact/noise_model.h"

namespace hetool::exact {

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
  /// The weights of the ciphertexts; none if all are 1.
  std::vector<mpz_class> weights;
};
struct Mask {
  std::size_t level;
  std::size_t serial;
};
/// Takes a ciphertext and, if the variant has them, a mask.
struct Lift {
  Side side;
  Tensor tensor;
};
struct PrepareKey {
  Relinearisation method;
};
/// Takes a left and a right operand, and a prepared key.
struct Multiply {
  ProductMethod method;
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
/// Either all that add up the slots, or just one.
struct PrepareRotations {
  KeySwitch method;
  std::vector<ring::Rotation> rotations;
};
/// Takes a ciphertext and one prepared rotation.
struct Rotate {
  KeySwitch method;
};
/// Takes a ciphertext and prepared rotations.
struct SumSlots {
  KeySwitch method;
};
/// Takes a ciphertext.
struct Store {
  PortBit output;
};

}  // namespace op

/// A step's result is named by its index.
struct Step {
  std::variant<op::Load, op::Sum, op::Mask, op::Lift, op::PrepareKey, op::Multiply, op::MultiplyPlain,
               op::Accumulate, op::PrepareRotations, op::Rotate, op::SumSlots, op::Store>
      operation;
  std::vector<std::size_t> inputs;

  [[nodiscard]] bool accumulates() const { return std::holds_alternative<op::Accumulate>(operation); }
  [[nodiscard]] bool prepares_key() const {
    return std::holds_alternative<op::PrepareKey>(operation) ||
           std::holds_alternative<op::PrepareRotations>(operation);
  }
};

/// The work of an evaluation, with every choice made. It is done once for each plaintext modulus.
struct Schedule {
  std::vector<Step> steps;
  /// Without totals there is one. Each total ends a pass over the batches, and its users begin another.
  std::vector<schedule::Section> sections;
  /// For each output port: the level of all its bits, and a bound that covers them all.
  std::vector<Estimate> outputs;
  /// The least among the outputs.
  double budget_bits = 0;
};

}  // namespace hetool::exact
