#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "circuit/circuit.h"
#include "schedule/steps.h"
#include "schemes/exact/noise_model.h"

namespace hetool::exact {

/// One ciphertext of one of a circuit's ports: a wire, or a packed word.
struct PortBit {
  std::size_t port = 0;
  std::size_t bit = 0;
};

/// A sum of wires that depend on no encrypted input: one gate, or one for each bit of a packed word. With
/// none it is 0.
using Plain = std::vector<Gate>;

namespace op {

struct Load {
  PortBit input;
  std::size_t level;
};
/// Takes any number of ciphertexts.
struct Sum {
  Plain plain;
  std::size_t level;
  /// The weights of the ciphertexts; none if all are 1.
  std::vector<mpz_class> weights;
  /// In place of weights and a plaintext, as in Evaluator::pack.
  bool packs = false;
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
/// It serves every method that Context::shares_key with this one, and has no more primes.
struct PrepareKey {
  KeySwitch method;
};
/// A sum of products. Takes a left and a right operand for each, and a prepared key. If rotations join the
/// sum, the inputs of their Rotate follow.
struct Multiply {
  ProductMethod method;
  std::size_t terms = 1;
  std::optional<Hoisting> hoisting;
};
/// Takes a ciphertext.
struct MultiplyPlain {
  Plain plain;
  std::size_t level;
};
/// Takes a ciphertext. After the last batch, its result is the sum of what it gave for each.
struct Accumulate {
  std::size_t level;
};
/// Those that add up the slots.
struct PrepareRotations {
  KeySwitch method;
};

/// The key that rotates packed words to the right by `amount`, with its first rows.
struct PrepareShift {
  std::size_t amount;
  std::size_t rows;
};

/// Takes a ciphertext.
struct Hoist {
  Hoisting method;
};

/// Takes a hoisted ciphertext and prepared shifts, and gives the sum of those rotations.
struct Rotate {
  Hoisting method;
};

/// Takes a ciphertext, or several whose sums it packs, and then prepared rotations.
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
               op::Accumulate, op::PrepareRotations, op::PrepareShift, op::Hoist, op::Rotate, op::SumSlots,
               op::Store>
      operation;
  std::vector<std::size_t> inputs;

  [[nodiscard]] bool accumulates() const { return std::holds_alternative<op::Accumulate>(operation); }
  [[nodiscard]] bool prepares_key() const {
    return std::holds_alternative<op::PrepareKey>(operation) ||
           std::holds_alternative<op::PrepareRotations>(operation) ||
           std::holds_alternative<op::PrepareShift>(operation);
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
