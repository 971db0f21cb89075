#include "circuit/circuit.h"

#include <algorithm>

#include "base/error.h"

namespace hetool {

Wire Circuit::add_gate(Gate gate) {
  for (const Wire operand : gate.operands) ensure(operand < gates_.size(), "a gate follows its operands");
  gates_.push_back(std::move(gate));
  return static_cast<Wire>(gates_.size() - 1);
}

std::vector<Wire> Circuit::add_input(const ColumnSpec& spec) {
  std::vector<Wire> wires(spec.type.bits);
  for (Wire& wire : wires) wire = add_gate({});
  inputs_.push_back({spec, wires});
  return wires;
}

Wire Circuit::add_xor(std::vector<Wire> operands, bool inverted) {
  return add_gate({Gate::Kind::exclusive_or, std::move(operands), inverted});
}

Wire Circuit::add_and(Wire left, Wire right) { return add_gate({Gate::Kind::conjunction, {left, right}}); }

void Circuit::add_output(const ColumnSpec& spec, std::vector<Wire> wires) {
  ensure(wires.size() == spec.type.bits && *std::ranges::max_element(wires) < gates_.size(),
         "an output has a wire for each bit");
  outputs_.push_back({spec, std::move(wires)});
}

std::size_t Circuit::multiplications() const {
  return std::ranges::count(gates_, Gate::Kind::conjunction, &Gate::kind);
}

std::size_t Circuit::depth() const {
  std::vector<std::size_t> depths;
  depths.reserve(gates_.size());
  for (const Gate& gate : gates_) {
    std::size_t deepest = 0;
    for (const Wire operand : gate.operands) deepest = std::max(deepest, depths[operand]);
    depths.push_back(deepest + (gate.kind == Gate::Kind::conjunction ? 1 : 0));
  }
  std::size_t deepest = 0;
  for (const Port& port : outputs_)
    for (const Wire wire : port.wires) deepest = std::max(deepest, depths[wire]);
  return deepest;
}

std::vector<bool> Circuit::live_gates() const {
  std::vector<bool> live(gates_.size());
  for (const Port& port : outputs_)
    for (const Wire wire : port.wires) live[wire] = true;
  for (std::size_t wire = gates_.size(); wire-- > 0;)
    if (live[wire])
      for (const Wire operand : gates_[wire].operands) live[operand] = true;
  return live;
}

Digest Circuit::digest() const {
  Hasher hasher;
  const auto add_wires = [&hasher](const std::vector<Wire>& wires) {
    hasher.add_number(wires.size());
    for (const Wire wire : wires) hasher.add_number(wire);
  };
  hasher.add_number(gates_.size()).add_number(inputs_.size());
  for (const Gate& gate : gates_) {
    hasher.add_number(static_cast<Word>(gate.kind)).add_number(gate.inverted ? 1 : 0);
    add_wires(gate.operands);
  }
  for (const std::vector<Port>* ports : {&inputs_, &outputs_})
    for (const Port& port : *ports) {
      hasher.add_text(port.spec.name).add_text(port.spec.type.to_string());
      add_wires(port.wires);
    }
  return hasher.finish();
}

const Port* find_port(const std::vector<Port>& ports, std::string_view name) {
  for (const Port& port : ports)
    if (names_match(port.spec.name, name)) return &port;
  return nullptr;
}

}  // namespace hetool
