#include "circuit/clear.h"

#include <algorithm>

#include "base/error.h"

namespace hetool {
inline namespace circuit {

WireValues::WireValues(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t words)
    : words_(words), values_(circuit.gates().size() * words) {
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    if (inputs[port].column == nullptr) continue;
    const std::vector<Wire>& wires = circuit.inputs()[port].wires;
    for (std::size_t bit = 0; bit < wires.size(); ++bit)
      inputs[port].copy_rows(bit, {&values_[wires[bit] * words], words});
  }
  for (std::size_t wire = 0; wire < circuit.gates().size(); ++wire) {
    const Gate& gate = circuit.gates()[wire];
    if (gate.kind != Gate::Kind::input) evaluate(gate, {&values_[wire * words], words});
  }
}

void WireValues::evaluate(const Gate& gate, std::span<Word> value) const {
  const bool product = gate.kind == Gate::Kind::product;
  std::ranges::fill(value, product || mpz_odd_p(gate.constant.get_mpz_t()) != 0 ? ~Word{0} : 0);
  for (const Wire operand : gate.operands) {
    const std::span<const Word> other = (*this)[operand];
    for (std::size_t i = 0; i < words_; ++i) value[i] = product ? value[i] & other[i] : value[i] ^ other[i];
  }
}

Table evaluate_clear(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t rows) {
  ensure(circuit.is_on_bits() && !circuit.has_totals(),
         "a circuit in the clear works on the bits of each row");
  Table result = blank_table(specs_of(circuit.outputs()), rows);
  for (std::size_t first = 0; first < plane_words(rows); first += kClearWordsAtOnce) {
    const WireValues values(circuit, windows(inputs, 64 * first, rows - 64 * first), kClearWordsAtOnce);
    for (std::size_t port = 0; port < result.columns.size(); ++port)
      for (std::size_t bit = 0; bit < result.columns[port].planes.size(); ++bit)
        store_rows(result.columns[port].planes[bit], rows, first, values[circuit.outputs()[port].wires[bit]]);
  }
  return result;
}

}  // namespace circuit
}  // namespace hetool
