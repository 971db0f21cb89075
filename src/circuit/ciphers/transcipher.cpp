#include "circuit/ciphers/transcipher.h"

#include <algorithm>
#include <map>

#include "circuit/ciphers/ciphers.h"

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

/// The bits of key stream that stand for the one at `at`.
Wires masks_at(const Wires& block, std::size_t at, const Cipher& cipher, Stream stream) {
  if (stream == Stream::exact) return {block[at % block.size()]};
  // In SIMON the low half of a block is a round ahead. In AES the last byte has the most terms of the key.
  if (!cipher.is_standard) return {block[block.size() / 2 + at % (block.size() / 2)]};
  Wires masks(block.begin(), block.begin() + 8);
  masks.push_back(block[at % block.size()]);
  return masks;
}

}  // namespace

const Cipher* find_cipher(std::string_view name) {
  static constexpr std::array<Cipher, 3> kCiphers{
      {{"simon64-128", 64, 43, false}, {"simon128-128", 128, 67, false}, {"aes128", 128, 30, true}}};
  const auto* cipher = std::ranges::find(kCiphers, name, &Cipher::name);
  return cipher == kCiphers.end() ? nullptr : cipher;
}

Circuit Cipher::key_stream() const { return ciphers::find(name)->circuit(ciphers::find(name)->rounds); }

Stripping strip_first(const Circuit& circuit, const Cipher& cipher,
                      const std::vector<std::optional<Placement>>& placements, Stream stream) {
  Stripping result{Circuit(circuit.name())};
  Circuit& whole = result.circuit;
  whole.set_summary_rows(circuit.summary_rows());
  std::vector<Wires> inputs;
  inputs.reserve(circuit.inputs().size());
  for (const Port& port : circuit.inputs()) inputs.push_back(whole.add_input(port.spec, port.encoding));
  const Wires key = whole.add_input({"(upload key)", {ColumnType::Kind::hex, kKeyBits}});

  const Circuit one_block = cipher.key_stream();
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
      Wires terms = masks_at(entry->second, at, cipher, stream);
      terms.insert(terms.begin(), inputs[port][bit]);
      inputs[port][bit] = whole.add_sum(terms);
    }
  for (Port& port : embed(whole, circuit, inputs)) whole.add_output(std::move(port));
  return result;
}

}  // namespace hetool::transcipher
