#include "drivers/ckks/lower/circuit.h"

#include <algorithm>

namespace hetool::ckks {
namespace {

template <typename Predicate>
std::size_t count_live_terms(const Circuit& circuit, Predicate predicate) {
  const std::vector<std::size_t> uses = circuit.count_uses();
  std::size_t count = 0;
  for (std::size_t wire = 0; wire < uses.size(); ++wire)
    if (uses[wire] > 0)
      count += std::ranges::count_if(circuit.gates[wire].terms, predicate,
                                     [](const auto& term) { return term.first; });
  return count;
}

}  // namespace

std::vector<std::size_t> Circuit::count_uses() const {
  std::vector<std::size_t> uses(gates.size());
  for (const Output& output : outputs)
    for (const std::vector<Wire>& rows : output.wires)
      for (const Wire wire : rows) ++uses[wire];
  for (std::size_t wire = gates.size(); wire-- > 0;) {
    if (uses[wire] == 0) continue;
    for (const auto& [term, weight] : gates[wire].terms) {
      ++uses[term.left];
      if (term.right) ++uses[*term.right];
    }
  }
  return uses;
}

std::size_t Circuit::multiplications() const {
  return count_live_terms(*this, [this](const Monomial& term) {
    return term.right && !gates[term.left].is_public() && !gates[*term.right].is_public();
  });
}

bool Circuit::has_means() const { return count_live_terms(*this, &Monomial::averaged) > 0; }

std::size_t Circuit::depth() const {
  std::size_t deepest = 0;
  for (const Output& output : outputs)
    for (const std::vector<Wire>& rows : output.wires)
      for (const Wire wire : rows) deepest = std::max(deepest, gates[wire].depth);
  return deepest;
}

Digest Circuit::digest() const {
  Hasher hasher;
  for (const Gate& gate : gates) {
    hasher.add_number(static_cast<Word>(gate.kind))
        .add_number(gate.source)
        .add_number(gate.wire)
        .add_number((gate.masked ? 1 : 0) + (gate.is_cell ? 2 : 0));
    hasher.add_text(gate.constant.to_string()).add_number(gate.terms.size());
    for (const auto& [term, weight] : gate.terms) {
      hasher.add_number(term.left)
          .add_number(term.right.value_or(~Wire{0}))
          .add_number(term.averaged ? 1 : 0);
      hasher.add_text(weight.to_string());
    }
  }
  for (const Output& output : outputs)
    for (const std::vector<Wire>& rows : output.wires)
      for (const Wire wire : rows) hasher.add_number(wire);
  return hasher.finish();
}

}  // namespace hetool::ckks
