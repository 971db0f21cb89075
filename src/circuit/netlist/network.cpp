#include "circuit/netlist/network.h"

#include <fmt/format.h>

#include <algorithm>

#include "circuit/netlist/limits.h"

namespace hetool::netlist {
namespace {

/// Adds the gates of nets whose operands it has been given already.
class GateWriter {
 public:
  GateWriter(Circuit& circuit, std::size_t nets) : circuit_(circuit), wires_(nets), negations_(nets) {}

  void bind(Net net, Wire wire) { wires_[net] = wire; }

  void write(Net net, const Driver& driver) {
    std::vector<Wire> operands;
    operands.reserve(driver.operands.size());
    for (const Operand& operand : driver.operands) operands.push_back(wire_of(operand));
    bool plus_one = driver.negated;
    if (driver.kind == Driver::Kind::conjunction) {
      if (operands.empty())
        plus_one = !plus_one;
      else
        operands = {balanced_product(std::move(operands))};
    }
    bind(net, operands.size() == 1 && !plus_one ? operands[0] : circuit_.add_sum(operands, plus_one));
  }

  Wire wire_of(Operand operand) {
    if (!operand.negated) return wires_[operand.net];
    std::optional<Wire>& negation = negations_[operand.net];
    if (!negation) negation = circuit_.add_sum({wires_[operand.net]}, true);
    return *negation;
  }

 private:
  Wire balanced_product(std::vector<Wire> queue) {
    for (std::size_t next = 0; next + 1 < queue.size(); next += 2)
      queue.push_back(circuit_.add_product(queue[next], queue[next + 1]));
    return queue.back();
  }

  Circuit& circuit_;
  std::vector<Wire> wires_;
  std::vector<std::optional<Wire>> negations_;
};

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
  struct Frame {
    Net net = 0;
    std::size_t next_operand = 0;
  };
  std::vector<Visit> visits(nets_.size());
  std::vector<Frame> path;
  const auto enter = [&](Net net) {
    if (visits[net] == Visit::open) {
      // Yosys begins the names that it makes up with $, and they mean nothing to the user.
      const auto named =
          std::find_if(std::ranges::find(path, net, &Frame::net), path.end(),
                       [this](Frame frame) { return !nets_[frame.net].name.starts_with('$'); });
      const Net shown = named == path.end() ? net : named->net;
      throw source_.error(nets_[shown].driver.line, "gates without feedback",
                          "a combinational loop through " + describe(shown),
                          "no gate may depend on its own result; break the loop, or unroll it");
    }
    if (visits[net] == Visit::done) return;
    visits[net] = Visit::open;
    path.push_back({net});
  };

  std::vector<Net> order;
  for (const Net root : driven_)
    for (enter(root); !path.empty();) {
      Frame& frame = path.back();
      const std::vector<Operand>& operands = nets_[frame.net].driver.operands;
      if (frame.next_operand < operands.size()) {
        enter(operands[frame.next_operand++].net);
        continue;
      }
      visits[frame.net] = Visit::done;
      order.push_back(frame.net);
      path.pop_back();
    }
  return order;
}

Circuit Network::to_circuit(const std::vector<NetPort>& inputs, const std::vector<NetPort>& outputs) const {
  check_driven(outputs);
  Circuit circuit(source_.name());
  GateWriter writer(circuit, nets_.size());
  for (const NetPort& port : inputs) {
    const std::vector<Wire> wires = circuit.add_input(port.spec);
    for (std::size_t bit = 0; bit < wires.size(); ++bit) writer.bind(port.bits[bit].net, wires[bit]);
  }
  for (const Net net : operands_first())
    if (nets_[net].driver.kind != Driver::Kind::input) writer.write(net, nets_[net].driver);
  for (const NetPort& port : outputs) {
    std::vector<Wire> wires;
    wires.reserve(port.bits.size());
    for (const Operand& bit : port.bits) wires.push_back(writer.wire_of(bit));
    circuit.add_output({port.spec, std::move(wires)});
  }
  return circuit;
}

}  // namespace hetool::netlist
