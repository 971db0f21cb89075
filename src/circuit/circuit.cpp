#include "circuit/circuit.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "os/memory_limits.h"

namespace hetool {
inline namespace circuit {

void Gate::add_term(Wire operand, const mpz_class& weight) {
  if (weight != 1 || !weights.empty()) {
    weights.resize(operands.size(), 1);
    weights.push_back(weight);
  }
  operands.push_back(operand);
}

const mpz_class& Gate::one() {
  static const mpz_class value = 1;
  return value;
}

Wire Circuit::add_gate(Gate gate) {
  ensure(!is_on_bits() || gate.weights.empty(), "an XOR has no weights");
  for (const Wire operand : gate.operands) ensure(operand < gates_.size(), "a gate follows its operands");
  os::watch_memory("making the gates");
  gates_.push_back(std::move(gate));
  return static_cast<Wire>(gates_.size() - 1);
}

std::vector<Wire> Circuit::add_input(const ColumnSpec& spec, const Encoding& encoding) {
  ensure(!is_on_bits() || encoding.form == Form::bits, "a circuit on bits takes bits");
  std::vector<Wire> wires(encoding.wires(spec.type));
  for (Wire& wire : wires) wire = add_gate({});
  inputs_.push_back({spec, wires, encoding});
  return wires;
}

Wire Circuit::add_sum(std::vector<Wire> operands, bool plus_one) {
  Gate gate{Gate::Kind::sum, std::move(operands)};
  if (plus_one) gate.constant = 1;
  return add_gate(std::move(gate));
}

Wire Circuit::add_product(Wire left, Wire right) { return add_gate({Gate::Kind::product, {left, right}}); }

void Circuit::add_output(Port port) {
  ensure(port.wires.size() == std::max<std::size_t>(summary_rows_, 1) * port.encoding.wires(port.spec.type) &&
             *std::ranges::max_element(port.wires) < gates_.size(),
         "an output has its wires");
  outputs_.push_back(std::move(port));
}

bool Circuit::has_totals() const { return std::ranges::count(gates_, Gate::Kind::total, &Gate::kind) > 0; }

std::size_t Circuit::multiplications() const {
  return std::ranges::count(gates_, Gate::Kind::product, &Gate::kind);
}

std::size_t Circuit::depth() const {
  const std::vector<std::size_t> depths =
      output_depths(std::vector<std::optional<std::size_t>>(inputs_.size(), 0));
  return depths.empty() ? 0 : *std::ranges::max_element(depths);
}

std::vector<std::size_t> Circuit::output_depths(
    const std::vector<std::optional<std::size_t>>& input_depths) const {
  std::vector<std::optional<std::size_t>> depths(gates_.size());
  const auto deepest = [&depths](const std::vector<Wire>& wires) {
    std::optional<std::size_t> depth;
    for (const Wire wire : wires) depth = std::max(depth, depths[wire]);
    return depth;
  };
  for (std::size_t port = 0; port < inputs_.size(); ++port)
    for (const Wire wire : inputs_[port].wires) depths[wire] = input_depths.at(port);
  for (std::size_t wire = 0; wire < gates_.size(); ++wire) {
    const Gate& gate = gates_[wire];
    if (gate.kind == Gate::Kind::input) continue;
    depths[wire] = deepest(gate.operands);
    if (gate.kind == Gate::Kind::total) depths[wire] = depths[wire].value_or(0);
    if (gate.kind == Gate::Kind::product && depths[gate.operands[0]] && depths[gate.operands[1]])
      ++depths[wire].value();
  }

  std::vector<std::size_t> result;
  result.reserve(outputs_.size());
  for (const Port& port : outputs_) result.push_back(deepest(port.wires).value_or(0));
  return result;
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

Circuit Circuit::reordered(const std::vector<Wire>& order) const {
  Circuit result = *this;
  result.gates_.clear();
  std::vector<Wire> moved(gates_.size(), std::numeric_limits<Wire>::max());
  for (const Wire wire : order) {
    Gate gate = gates_[wire];
    for (Wire& operand : gate.operands) operand = moved[operand];
    moved[wire] = result.add_gate(std::move(gate));
  }
  for (std::vector<Port>* ports : {&result.inputs_, &result.outputs_})
    for (Port& port : *ports)
      for (Wire& wire : port.wires) {
        wire = moved[wire];
        ensure(wire < order.size(), "an order has the gates of every port");
      }
  return result;
}

Digest Circuit::digest() const {
  Hasher hasher;
  const auto add_wires = [&hasher](const std::vector<Wire>& wires) {
    hasher.add_number(wires.size());
    for (const Wire wire : wires) hasher.add_number(wire);
  };
  hasher.add_number(gates_.size()).add_number(inputs_.size()).add_number(summary_rows_);
  for (const Gate& gate : gates_) {
    hasher.add_number(static_cast<Word>(gate.kind)).add_text(gate.constant.get_str());
    add_wires(gate.operands);
    hasher.add_number(gate.weights.size());
    for (const mpz_class& weight : gate.weights) hasher.add_text(weight.get_str());
  }
  for (const std::vector<Port>* ports : {&inputs_, &outputs_})
    for (const Port& port : *ports) {
      hasher.add_text(port.spec.name).add_text(port.spec.type.to_string());
      add_wires(port.wires);
    }
  return hasher.finish();
}

}  // namespace circuit
}  // namespace hetool
