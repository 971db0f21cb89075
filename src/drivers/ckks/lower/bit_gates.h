#pragma once

#include <functional>
#include <map>

#include "compile/integers/node_lowering.h"
#include "drivers/ckks/lower/builder.h"
#include "drivers/ckks/lower/lowering.h"

namespace hetool::ckks {

/// Comparisons, and all else on the bits of integers. They are the gates that the schemes on integers use,
/// with each wire as a real.
class BitGates {
 public:
  using InputWire = std::function<Pending(std::size_t column, std::size_t wire)>;

  /// It keeps references to the first three.
  BitGates(const language::Analysis& analysis, const Target& target, Builder& builder, InputWire input_wire);

  [[nodiscard]] Pending value(language::NodeId id);

 private:
  [[nodiscard]] const Pending& translated(Wire wire);
  [[nodiscard]] Pending port_wire(Wire wire);

  const language::Analysis* analysis_;
  Builder* builder_;
  InputWire input_wire_;
  integers::Target target_;
  integers::GateBuilder gates_;
  integers::Lowered ports_;
  integers::NodeLowering nodes_;
  std::map<Wire, Pending> wires_;
};

}  // namespace hetool::ckks
