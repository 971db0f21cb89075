#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "compile/integers/bit_logic.h"
#include "compile/integers/lowering.h"

namespace hetool::integers {

/// The most bits of all the values that are taken apart. Shifts and casts hold bits but add no gates.
constexpr std::size_t kMaxHeldBits = std::size_t{1} << 21;

/// Makes the gates of a node when it is first asked for, in the form that is asked for.
class NodeLowering {
 public:
  /// It notes its ports in `result`, and keeps references to all four.
  NodeLowering(const language::Analysis& analysis, const Target& target, GateBuilder& builder,
               Lowered& result);

  /// Modulo the target's modulus. Modulo 2, that is the lowest bit.
  [[nodiscard]] Affine whole(language::NodeId id);
  [[nodiscard]] const Bits& bits(language::NodeId id);
  /// The wires of an encrypted input, as they are stored.
  [[nodiscard]] const std::vector<Affine>& wires(std::size_t input) const { return inputs_[input]; }

 private:
  [[nodiscard]] Affine make_whole(language::NodeId id);
  [[nodiscard]] Affine public_whole(language::NodeId id);
  [[nodiscard]] Affine select(const language::Node& node,
                              const std::function<Affine(language::NodeId)>& value_of);
  [[nodiscard]] Affine whole_input(const language::Node& node);
  [[nodiscard]] Affine whole_product(const language::Node& node);
  [[nodiscard]] Affine whole_total(const language::Node& node);
  [[nodiscard]] Affine whole_equal(const language::Node& node);
  /// Squares whose product is the power.
  void add_squares(Affine base, mpz_class exponent, std::vector<Affine>& factors);
  [[nodiscard]] Affine multiply_all(const std::vector<Affine>& factors);

  [[nodiscard]] Bits make_bits(language::NodeId id);
  [[nodiscard]] Bits input_bits(const language::Node& node);
  [[nodiscard]] Bits product_bits(const language::Node& node);
  /// One bit of a selection or of a bitwise operation.
  [[nodiscard]] Affine bit_at(const language::Node& node, std::size_t position);

  [[nodiscard]] std::vector<Affine> add_public_port(language::NodeId id, Form form);
  [[nodiscard]] Form form_of(const language::Node& input) const {
    return analysis_->inputs[input.column].encoding.form;
  }

  const language::Analysis* analysis_;
  const language::Graph* graph_;
  const Target* target_;
  GateBuilder* builder_;
  BitLogic logic_;
  Lowered* result_;

  std::vector<std::vector<Affine>> inputs_;
  std::map<language::NodeId, Affine> wholes_;
  std::map<language::NodeId, Bits> bits_;
  std::size_t bits_held_ = 0;
  /// 1 in the slots that hold a row, and 0 in the others.
  std::optional<Affine> row_mask_;
};

}  // namespace hetool::integers
