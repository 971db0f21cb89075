#include "drivers/ckks/lower/bit_gates.h"

#include <algorithm>

namespace hetool::ckks {

BitGates::BitGates(const language::Analysis& analysis, const Target& target, Builder& builder,
                   InputWire input_wire)
    : analysis_(&analysis),
      builder_(&builder),
      input_wire_(std::move(input_wire)),
      target_{.scalar = target.whole_scalar},
      gates_(analysis.graph.query().origin, 0, kMaxGates),
      ports_{gates_.circuit()},
      nodes_(analysis, target_, gates_, ports_) {
  gates_.keep_ranges();
}

Pending BitGates::value(language::NodeId id) { return translated(gates_.wire_of(nodes_.whole(id))); }

/// A product stays pending, so that each sum that uses it has one rescaling, as one level of bits should.
const Pending& BitGates::translated(Wire wire) {
  if (const auto known = wires_.find(wire); known != wires_.end()) return known->second;
  const circuit::Gate& gate = gates_.circuit().gates()[wire];
  std::vector<Builder::Term> terms;
  terms.reserve(gate.operands.size());
  for (const Wire operand : gate.operands)
    terms.push_back({&translated(operand), Real(gate.weight(terms.size()))});
  ensure(gate.kind != circuit::Gate::Kind::total, "no total is taken apart into bits");
  Pending value = gate.kind == circuit::Gate::Kind::input ? port_wire(wire)
                  : gate.kind == circuit::Gate::Kind::product
                      ? builder_->multiply(*terms[0].value, *terms[1].value)
                      : builder_->sum(terms, Real(gate.constant));
  if (const std::optional<Range> range = gates_.range_of(wire))
    value.range = value.range.within(Interval::of(*range));
  return wires_[wire] = std::move(value);
}

Pending BitGates::port_wire(Wire wire) {
  const std::vector<Port>& ports = gates_.circuit().inputs();
  const auto port = std::ranges::find_if(
      ports, [wire](const Port& own) { return std::ranges::count(own.wires, wire) > 0; });
  const std::size_t position = wire - port->wires[0];
  const integers::PortSource& source = ports_.sources.at(port - ports.begin());
  if (source.input) return input_wire_(*source.input, position);
  // Bits have to be 0 or 1 in every slot, so those that hold no row repeat the first.
  const bool is_bit = port->encoding.form == Form::bits;
  return builder_->leaf({.kind = Gate::Kind::clear,
                         .source = source.node,
                         .wire = is_bit ? position + 1 : 0,
                         .range = is_bit ? Interval{0, 1} : analysis_->graph[source.node].bounds()});
}

}  // namespace hetool::ckks
