#pragma once

#include "drivers/exact/lower/bit_logic.h"
#include "drivers/exact/lower/lowering.h"

namespace hetool::program {

/// Of all the values that are taken apart. Shifts and casts hold bits but add no gates.
constexpr std::size_t kMaxHeldBits = std::size_t{1} << 21;

/// Makes the gates of a node when it is first asked for, in the form that is asked for.
class NodeLowering {
 public:
  /// It notes its ports and what they lack in `result`, and keeps references to all four.
  NodeLowering(const Analysis& analysis, const Target& target, GateBuilder& builder, Lowered& result);

  /// Modulo the target's modulus. Modulo 2, that is the lowest bit.
  [[nodiscard]] Affine whole(NodeId id);
  [[nodiscard]] const Bits& bits(NodeId id);
  /// Of an encrypted input, as they are stored.
  [[nodiscard]] const std::vector<Affine>& wires(std::size_t input) const { return inputs_[input]; }

 private:
  [[nodiscard]] Affine make_whole(NodeId id);
  [[nodiscard]] Affine public_whole(NodeId id);
  [[nodiscard]] Affine whole_input(const Node& node);
  [[nodiscard]] Affine whole_product(const Node& node);
  [[nodiscard]] Affine whole_total(const Node& node);
  [[nodiscard]] Affine whole_equal(const Node& node);
  /// Squares whose product is the power.
  void add_squares(Affine base, mpz_class exponent, std::vector<Affine>& factors);
  [[nodiscard]] Affine multiply_all(const std::vector<Affine>& factors);

  [[nodiscard]] Bits make_bits(NodeId id);
  [[nodiscard]] Bits input_bits(const Node& node);
  [[nodiscard]] Bits product_bits(const Node& node);
  /// Of a selection or a bitwise operation.
  [[nodiscard]] Affine bit_at(const Node& node, std::size_t position);

  [[nodiscard]] std::vector<Affine> add_public_port(NodeId id, Form form);
  [[nodiscard]] Form form_of(const Node& input) const {
    return analysis_->inputs[input.column].encoding.form;
  }

  const Analysis* analysis_;
  const Graph* graph_;
  const Target* target_;
  GateBuilder* builder_;
  BitLogic logic_;
  Lowered* result_;

  std::vector<std::vector<Affine>> inputs_;
  std::map<NodeId, Affine> wholes_;
  std::map<NodeId, Bits> bits_;
  std::size_t bits_held_ = 0;
  /// 1 in the slots that hold a row, and 0 in the others.
  std::optional<Affine> row_mask_;
};

}  // namespace hetool::program
