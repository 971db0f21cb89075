#include "drivers/exact/run/public_values.h"

#include <algorithm>

#include "kernels/multiplier.h"

namespace hetool::exact {
namespace {

template <typename IsPublic>
bool is_computed(const Gate& gate, IsPublic is_public) {
  return (gate.kind == Gate::Kind::sum || gate.kind == Gate::Kind::product) &&
         std::ranges::all_of(gate.operands, is_public);
}

}  // namespace

PublicValues::PublicValues(const Wiring& wiring, const std::vector<ClearInput>& inputs,
                           const Packing& packing, std::size_t plain_prime)
    : slots_(packing.parameters().slots()),
      modulus_(packing.parameters().crypto().plain_moduli[plain_prime]) {
  const Circuit& circuit = wiring.circuit;
  if (circuit.is_on_bits()) {
    bits_.emplace(circuit, inputs, plane_words(slots_));
    return;
  }
  residues_.resize(circuit.gates().size());
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const Port& port = circuit.inputs()[index];
    if (inputs[index].column == nullptr) continue;
    for (std::size_t wire = 0; wire < port.wires.size(); ++wire)
      residues_[port.wires[wire]] = packing.wire_values(inputs[index], port.encoding.form, wire, plain_prime);
  }
  for (std::size_t wire = 0; wire < residues_.size(); ++wire) {
    const Gate& gate = circuit.gates()[wire];
    if (is_computed(gate, [this](Wire operand) { return !residues_[operand].empty(); }))
      residues_[wire] = evaluate(gate);
  }
}

std::uint64_t PublicValues::bytes(const Wiring& wiring, std::size_t slots) {
  const Circuit& circuit = wiring.circuit;
  if (circuit.is_on_bits()) return circuit.gates().size() * plane_words(slots) * sizeof(Word);
  std::vector<bool> is_public(circuit.gates().size());
  for (std::size_t index = 0; index < wiring.ports.size(); ++index)
    for (const Wire wire : circuit.inputs()[index].wires)
      is_public[wire] = !wiring.ports[index].is_encrypted();
  for (std::size_t wire = 0; wire < is_public.size(); ++wire)
    if (is_computed(circuit.gates()[wire], [&](Wire operand) { return is_public[operand]; }))
      is_public[wire] = true;
  return std::ranges::count(is_public, true) * slots * sizeof(Word);
}

ring::Slots::Values PublicValues::evaluate(const Plain& plain) const {
  ring::Slots::Values values = evaluate(plain[0]);
  for (const Gate& gate : std::span(plain).subspan(1))
    std::ranges::copy(evaluate(gate), std::back_inserter(values));
  return values;
}

ring::Slots::Values PublicValues::evaluate(const Gate& gate) const {
  ring::Slots::Values values(slots_, mpz_fdiv_ui(gate.constant.get_mpz_t(), modulus_));
  if (bits_) {
    BitPlane plane(plane_words(slots_));
    bits_->evaluate(gate, plane);
    for (std::size_t slot = 0; slot < slots_; ++slot) values[slot] = plane[slot / 64] >> (slot % 64) & 1;
  } else if (gate.kind == Gate::Kind::product) {
    for (std::size_t slot = 0; slot < slots_; ++slot)
      values[slot] = static_cast<Word>(DoubleWord{residues_[gate.operands[0]][slot]} *
                                       residues_[gate.operands[1]][slot] % modulus_);
  } else {
    for (std::size_t term = 0; term < gate.operands.size(); ++term) {
      const kernels::Multiplier weight(mpz_fdiv_ui(gate.weight(term).get_mpz_t(), modulus_), modulus_);
      const ring::Slots::Values& operand = residues_[gate.operands[term]];
      for (std::size_t slot = 0; slot < slots_; ++slot)
        values[slot] = kernels::fold(values[slot] + weight.times(operand[slot]), modulus_);
    }
  }
  return values;
}

}  // namespace hetool::exact
