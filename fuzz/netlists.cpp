#include <fmt/format.h>

#include <random>

#include "circuit/netlist/netlist.h"
#include "circuit/rewrite/rewrite.h"
#include "properties.h"
#include "targets.h"

namespace hetool::fuzz {
namespace {

/// Above these, a check would take the time of thousands of other inputs.
constexpr std::size_t kMostEvaluatedGates = 2000;
constexpr std::size_t kMostRewrittenGates = 48;

Table random_bits(const std::vector<Port>& ports) {
  std::mt19937_64 random(ports.size());
  Table table = blank_table(specs_of(ports), 64);
  for (Column& column : table.columns)
    for (BitPlane& plane : column.planes) plane[0] = random();
  return table;
}

std::string bristol_widths(const std::vector<Port>& ports) {
  std::string line = std::to_string(ports.size());
  for (const Port& port : ports) line += fmt::format(" {}", port.wires.size());
  return line;
}

/// A netlist's circuit has its inputs first, and Bristol Fashion wants its outputs last.
std::string to_bristol(const Circuit& circuit) {
  std::string gates;
  std::vector<std::size_t> numbers;
  std::size_t wires = 0;
  for (const Gate& gate : circuit.gates()) {
    if (gate.kind == Gate::Kind::product) {
      gates += fmt::format("2 1 {} {} {} AND\n", numbers[gate.operands[0]], numbers[gate.operands[1]], wires);
    } else if (gate.kind == Gate::Kind::sum) {
      gates += fmt::format("1 1 {} {} EQ\n", gate.constant.get_ui(), wires);
      for (const Wire operand : gate.operands) {
        gates += fmt::format("2 1 {} {} {} XOR\n", wires, numbers[operand], wires + 1);
        ++wires;
      }
    }
    numbers.push_back(wires++);
  }
  for (const Port& port : circuit.outputs())
    for (const Wire wire : port.wires) gates += fmt::format("1 1 {} {} EQW\n", numbers[wire], wires++);
  return fmt::format("{} {}\n{}\n{}\n{}", std::ranges::count(gates, '\n'), wires,
                     bristol_widths(circuit.inputs()), bristol_widths(circuit.outputs()), gates);
}

void check_netlist(netlist::Format format, std::string_view bytes) {
  static_cast<void>(netlist::recognise("input", bytes));
  const std::optional<Circuit> circuit =
      unless_refused([&] { return netlist::read(format, "input", bytes); });
  if (!circuit || circuit->gates().size() > kMostEvaluatedGates) return;
  for (const std::vector<Port>* ports : {&circuit->inputs(), &circuit->outputs()})
    for (const Port& port : *ports) check_column(port.spec);

  const Table table = random_bits(circuit->inputs());
  const auto result_of = [&table](const Circuit& which) {
    return evaluate_clear(which, inputs_from(table), table.rows);
  };
  const Table expected = result_of(*circuit);
  ensure(
      same_values(result_of(netlist::read(netlist::Format::bristol, "copy", to_bristol(*circuit))), expected),
      "a netlist computes the same once it is written and read again");
  if (circuit->gates().size() > kMostRewrittenGates) return;
  for (const Circuit& alternative : rewrite::alternatives(*circuit))
    ensure(same_values(result_of(alternative), expected), "rewriting keeps a netlist's function");
}

}  // namespace

void check_aiger(std::string_view bytes) { check_netlist(netlist::Format::aiger, bytes); }
void check_blif(std::string_view bytes) { check_netlist(netlist::Format::blif, bytes); }
void check_bristol(std::string_view bytes) { check_netlist(netlist::Format::bristol, bytes); }

}  // namespace hetool::fuzz
