#include "circuit/ciphers/transcipher.h"

#include <map>

namespace hetool::transcipher {
namespace {

using Wires = std::vector<Wire>;

/// Copies the gates of `part`, and returns its outputs.
std::vector<Port> embed(Circuit& whole, const Circuit& part, const std::vector<Wires>& inputs) {
  Wires moved(part.gates().size());
  for (std::size_t port = 0; port < inputs.size(); ++port)
    for (std::size_t bit = 0; bit < inputs[port].size(); ++bit)
      moved[part.inputs()[port].wires[bit]] = inputs[port][bit];
  for (std::size_t wire = 0; wire < moved.size(); ++wire) {
    Gate gate = part.gates()[wire];
    if (gate.kind == Gate::Kind::input) continue;
    for (Wire& operand : gate.operands) operand = moved[operand];
    moved[wire] = whole.add_gate(std::move(gate));
  }
  std::vector<Port> outputs = part.outputs();
  for (Port& port : outputs)
    for (Wire& wire : port.wires) wire = moved[wire];
  return outputs;
}

}  // namespace

const simon::Variant* find_cipher(std::string_view name) {
  for (const simon::Variant& variant : simon::variants())
    if (variant.key_bits == kKeyBits && simon::name(variant, simon::Direction::encrypt) == name)
      return &variant;
  return nullptr;
}

/// Key stream tells itself from random with the advantage blocks^2 / 2^(block bits + 1): 2^-17 and 2^-33.
std::size_t limit_bits(const simon::Variant& cipher) { return 3 * cipher.block_bits / 8; }

Circuit key_stream(const simon::Variant& cipher) {
  return simon::circuit(cipher, simon::Direction::encrypt, cipher.rounds);
}

Stripping strip_first(const Circuit& circuit, const simon::Variant& cipher,
                      const std::vector<std::optional<Placement>>& placements, Stream stream) {
  Stripping result{Circuit(circuit.name())};
  Circuit& whole = result.circuit;
  whole.set_summary_rows(circuit.summary_rows());
  std::vector<Wires> inputs;
  inputs.reserve(circuit.inputs().size());
  for (const Port& port : circuit.inputs()) inputs.push_back(whole.add_input(port.spec, port.encoding));
  const Wires key = whole.add_input({"(upload key)", {ColumnType::Kind::hex, kKeyBits}});

  const Circuit one_block = key_stream(cipher);
  const std::size_t half = cipher.block_bits / 2;
  std::map<Block, Wires> streams;
  for (std::size_t port = 0; port < inputs.size(); ++port)
    for (std::size_t bit = 0; placements[port] && bit < inputs[port].size(); ++bit) {
      const std::size_t at = placements[port]->first_bit + bit;
      const auto [entry, is_new] = streams.try_emplace({placements[port]->upload, at / cipher.block_bits});
      if (is_new) {
        result.blocks.push_back(entry->first);
        const Wires counter = whole.add_input({"(counter)", {ColumnType::Kind::hex, cipher.block_bits}});
        entry->second = embed(whole, one_block, {counter, key})[0].wires;
      }
      const Wire mask = entry->second[stream == Stream::exact ? at % cipher.block_bits : half + at % half];
      inputs[port][bit] = whole.add_sum({inputs[port][bit], mask});
    }
  for (Port& port : embed(whole, circuit, inputs)) whole.add_output(std::move(port));
  return result;
}

}  // namespace hetool::transcipher
