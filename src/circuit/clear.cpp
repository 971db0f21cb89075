#include "circuit/clear.h"

#include <algorithm>

namespace hetool {

void ClearInput::copy_rows(std::size_t bit, std::size_t first_word, std::span<Word> out) const {
  const BitPlane& plane = column->planes[bit];
  if (rows == 1) {
    std::ranges::fill(out, 0 - plane[0]);
    return;
  }
  for (std::size_t i = 0; i < out.size(); ++i)
    out[i] = first_word + i < plane.size() ? plane[first_word + i] : 0;
}

WireValues::WireValues(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t first_word,
                       std::size_t words)
    : words_(words), values_(circuit.gates().size() * words) {
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    if (inputs[port].column == nullptr) continue;
    const std::vector<Wire>& wires = circuit.inputs()[port].wires;
    for (std::size_t bit = 0; bit < wires.size(); ++bit)
      inputs[port].copy_rows(bit, first_word, {&values_[wires[bit] * words], words});
  }
  for (std::size_t wire = 0; wire < circuit.gates().size(); ++wire) {
    const Gate& gate = circuit.gates()[wire];
    if (gate.kind == Gate::Kind::input) continue;
    const bool conjunction = gate.kind == Gate::Kind::conjunction;
    const std::span<Word> value{&values_[wire * words], words};
    std::ranges::fill(value, conjunction || gate.inverted ? ~Word{0} : 0);
    for (const Wire operand : gate.operands) {
      const std::span<const Word> other = (*this)[operand];
      for (std::size_t i = 0; i < words; ++i)
        value[i] = conjunction ? value[i] & other[i] : value[i] ^ other[i];
    }
  }
}

Table blank_table(const std::vector<ColumnSpec>& specs, std::size_t rows) {
  Table table{.rows = rows};
  for (const ColumnSpec& spec : specs)
    table.columns.push_back({spec, std::vector<BitPlane>(spec.type.bits, BitPlane(plane_words(rows)))});
  return table;
}

void store_rows(BitPlane& plane, std::size_t rows, std::size_t first_word, std::span<const Word> words) {
  for (std::size_t at = first_word; at < std::min(plane.size(), first_word + words.size()); ++at)
    plane[at] = words[at - first_word] & (rows - 64 * at >= 64 ? ~Word{0} : (Word{1} << rows % 64) - 1);
}

Table evaluate_clear(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t rows) {
  constexpr std::size_t kWordsAtOnce = 32;
  Table result = blank_table(specs_of(circuit.outputs()), rows);
  for (std::size_t first = 0; first < plane_words(rows); first += kWordsAtOnce) {
    const WireValues values(circuit, inputs, first, kWordsAtOnce);
    for (std::size_t port = 0; port < result.columns.size(); ++port)
      for (std::size_t bit = 0; bit < result.columns[port].planes.size(); ++bit)
        store_rows(result.columns[port].planes[bit], rows, first, values[circuit.outputs()[port].wires[bit]]);
  }
  return result;
}

}  // namespace hetool
