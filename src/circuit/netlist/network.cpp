#include "circuit/netlist/network.h"

#include <fmt/format.h>

#include <algorithm>

#include "circuit/netlist/limits.h"

namespace hetool::netlist {
namespace {

Wire add_driver(Circuit& circuit, const Driver& driver, std::vector<Wire> operands) {
  if (driver.kind == Driver::Kind::conjunction) {
    if (operands.empty()) return circuit.add_sum({}, !driver.negated);
    // Each product joins the end of the queue, which makes a balanced tree.
    for (std::size_t next = 0; next + 1 < operands.size(); next += 2)
      operands.push_back(circuit.add_product(operands[next], operands[next + 1]));
    operands = {operands.back()};
  }
  return operands.size() == 1 && !driver.negated ? operands[0] : circuit.add_sum(operands, driver.negated);
}

}  // namespace

Net Network::add_net(std::string_view name, std::size_t line) {
  source_.check_limit(line, nets_.size() + 1, kMaxWires, "wires");
  nets_.push_back({.name = name, .line = line});
  return static_cast<Net>(nets_.size() - 1);
}

Net Network::numbered_net(std::size_t number, std::size_t line) {
  const auto [entry, is_new] = numbered_.try_emplace(number);
  if (is_new) {
    entry->second = add_net({}, line);
    nets_.back().number = number;
  }
  return entry->second;
}

void Network::drive(Net net, Driver driver) {
  if (const Driver& first = nets_[net].driver; first.kind != Driver::Kind::none)
    throw source_.error(driver.line, "one driver for " + describe(net),
                        fmt::format("a second, after the {} on line {}",
                                    first.kind == Driver::Kind::input ? "input" : "gate", first.line),
                        "give each input and each gate a wire of its own; split an inout port into two");
  if (driver.kind != Driver::Kind::input) gates_ += std::max<std::size_t>(driver.operands.size(), 2) - 1;
  source_.check_limit(driver.line, gates_, kMaxGates, "gates");
  nets_[net].driver = std::move(driver);
  driven_.push_back(net);
}

std::string Network::describe(Net net) const {
  const NetState& state = nets_[net];
  return "wire " + (state.name.empty() ? std::to_string(state.number) : quote(state.name));
}

/// Synthesis tools leave aliases of wires that they have removed, so only what an output needs is checked.
void Network::check_driven(const std::vector<NetPort>& outputs) const {
  std::vector<bool> seen(nets_.size());
  std::vector<Operand> pending;
  for (const NetPort& port : outputs) pending.insert(pending.end(), port.bits.begin(), port.bits.end());
  while (!pending.empty()) {
    const Net net = pending.back().net;
    pending.pop_back();
    if (seen[net]) continue;
    seen[net] = true;
    const Driver& driver = nets_[net].driver;
    if (driver.kind == Driver::Kind::none)
      throw source_.error(nets_[net].line, "an input or a gate that drives " + describe(net), "none",
                          "an output depends on it; check its spelling, and that the file is whole");
    pending.insert(pending.end(), driver.operands.begin(), driver.operands.end());
  }
}

std::vector<Net> Network::operands_first() const {
  enum class Visit : std::uint8_t { not_yet, open, done };
  std::vector<Visit> visits(nets_.size());
  std::vector<std::uint32_t> next_operand(nets_.size());
  std::vector<Net> path;
  const auto enter = [&](Net net) {
    if (visits[net] == Visit::open) {
      // Yosys begins the names that it makes up with $, and they mean nothing to the user.
      const auto named = std::find_if(std::ranges::find(path, net), path.end(),
                                      [this](Net one) { return !nets_[one].name.starts_with('$'); });
      const Net shown = named == path.end() ? net : *named;
      throw source_.error(nets_[shown].driver.line, "gates without feedback",
                          "a combinational loop through " + describe(shown),
                          "no gate may depend on its own result; break the loop, or unroll it");
    }
    if (visits[net] == Visit::done) return;
    visits[net] = Visit::open;
    path.push_back(net);
  };

  std::vector<Net> order;
  for (const Net root : driven_)
    for (enter(root); !path.empty();) {
      const Net net = path.back();
      const std::vector<Operand>& operands = nets_[net].driver.operands;
      if (next_operand[net] < operands.size()) {
        enter(operands[next_operand[net]++].net);
        continue;
      }
      visits[net] = Visit::done;
      order.push_back(net);
      path.pop_back();
    }
  return order;
}

Circuit Network::to_circuit(const std::vector<NetPort>& inputs, const std::vector<NetPort>& outputs) const {
  check_driven(outputs);
  Circuit circuit(source_.name());
  std::vector<Wire> wires(nets_.size());
  std::vector<std::optional<Wire>> negations(nets_.size());
  const auto wires_of = [&](const std::vector<Operand>& operands) {
    std::vector<Wire> found;
    found.reserve(operands.size());
    for (const auto& [net, negated] : operands) {
      if (negated && !negations[net]) negations[net] = circuit.add_sum({wires[net]}, true);
      found.push_back(negated ? *negations[net] : wires[net]);
    }
    return found;
  };

  for (const NetPort& port : inputs) {
    const std::vector<Wire> bits = circuit.add_input(port.spec);
    for (std::size_t bit = 0; bit < bits.size(); ++bit) wires[port.bits[bit].net] = bits[bit];
  }
  for (const Net net : operands_first())
    if (const Driver& driver = nets_[net].driver; driver.kind != Driver::Kind::input)
      wires[net] = add_driver(circuit, driver, wires_of(driver.operands));
  for (const NetPort& port : outputs) circuit.add_output({port.spec, wires_of(port.bits)});
  return circuit;
}

}  // namespace hetool::netlist
