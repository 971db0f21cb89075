#include "circuit/row_mask.h"

#include <map>

namespace hetool {
inline namespace circuit {
namespace {

std::vector<PaddingFacts> padding_of_wires(const Circuit& circuit, const std::vector<PaddingFacts>& inputs) {
  std::vector<PaddingFacts> facts(circuit.gates().size());
  for (std::size_t port = 0; port < inputs.size(); ++port)
    for (const Wire wire : circuit.inputs()[port].wires) facts[wire] = inputs[port];
  for (std::size_t wire = 0; wire < facts.size(); ++wire) {
    const Gate& gate = circuit.gates()[wire];
    if (gate.kind == Gate::Kind::total) facts[wire] = PaddingFacts::of(Padding::first_row);
    if (gate.kind == Gate::Kind::product)
      facts[wire] = facts[gate.operands[0]].times(facts[gate.operands[1]]);
    if (gate.kind != Gate::Kind::sum) continue;
    facts[wire] = PaddingFacts::of_constant(gate.constant == 0);
    for (const Wire operand : gate.operands) facts[wire] = facts[wire].shared_with(facts[operand]);
  }
  return facts;
}

}  // namespace

std::vector<PaddingFacts> padding_of_outputs(const Circuit& circuit,
                                             const std::vector<PaddingFacts>& inputs) {
  const std::vector<PaddingFacts> facts = padding_of_wires(circuit, inputs);
  std::vector<PaddingFacts> outputs;
  for (const Port& port : circuit.outputs()) {
    PaddingFacts& own = outputs.emplace_back();
    for (const Wire wire : port.wires) own = own.shared_with(facts[wire]);
    // The lowering of a program follows the values there, and so may know more.
    if (port.encoding.padding == Padding::zero) own.is_zero = own.is_public = true;
  }
  return outputs;
}

Circuit with_row_mask(const Circuit& circuit, const std::vector<PaddingFacts>& inputs, MaskPlace place) {
  const std::vector<PaddingFacts> facts = padding_of_wires(circuit, inputs);
  Circuit result(circuit.name(), circuit.is_on_bits() ? Circuit::Wires::bits : Circuit::Wires::integers);
  std::vector<Wire> moved(facts.size());
  for (const Port& port : circuit.inputs()) {
    const std::vector<Wire> wires = result.add_input(port.spec, port.encoding);
    for (std::size_t bit = 0; bit < wires.size(); ++bit) moved[port.wires[bit]] = wires[bit];
  }
  const Wire mask = result.add_input({"(rows)", {}})[0];

  // A product is made at its first use, so that few are alive at once.
  std::map<Wire, Wire> products;
  const auto masked_if = [&](bool is_masked, Wire wire) {
    if (!is_masked || facts[wire].is_public) return moved[wire];
    const auto [entry, is_new] = products.try_emplace(wire);
    if (is_new) entry->second = result.add_product(moved[wire], mask);
    return entry->second;
  };
  const auto is_masked_source = [&](Wire wire) {
    const Gate& gate = circuit.gates()[wire];
    return place == MaskPlace::sources && (gate.kind == Gate::Kind::input || gate.kind == Gate::Kind::total);
  };
  for (std::size_t wire = 0; wire < moved.size(); ++wire) {
    Gate gate = circuit.gates()[wire];
    if (gate.kind == Gate::Kind::input) continue;
    for (Wire& operand : gate.operands) operand = masked_if(is_masked_source(operand), operand);
    moved[wire] = result.add_gate(std::move(gate));
  }

  const std::vector<PaddingFacts> outputs = padding_of_outputs(circuit, inputs);
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    Port port = circuit.outputs()[index];
    const bool is_masked = place == MaskPlace::outputs && !outputs[index].is_harmless();
    for (Wire& wire : port.wires) wire = masked_if(is_masked || is_masked_source(wire), wire);
    result.add_output(std::move(port));
  }
  return result;
}

}  // namespace circuit
}  // namespace hetool
