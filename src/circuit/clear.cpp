#include "circuit/clear.h"

#include <algorithm>

#include "base/error.h"

namespace hetool {
namespace {

/// The bits of a plane's word that are among its rows.
Word rows_mask(std::size_t rows, std::size_t word) {
  return rows - 64 * word >= 64 ? ~Word{0} : (Word{1} << rows % 64) - 1;
}

}  // namespace

void ClearInput::copy_rows(std::size_t plane, std::span<Word> out) const {
  const Word padding = repeats || pads_with_first ? 0 - bit(plane, 0) : 0;
  std::ranges::fill(out, padding);
  if (repeats) return;
  const BitPlane& words = column->planes[plane];
  for (std::size_t i = 0, at = first / 64; i < std::min(out.size(), plane_words(rows)); ++i, ++at) {
    const DoubleWord pair = DoubleWord{at + 1 < words.size() ? words[at + 1] : 0} << 64 | words[at];
    out[i] = (static_cast<Word>(pair >> first % 64) & rows_mask(rows, i)) | (padding & ~rows_mask(rows, i));
  }
}

Word ClearInput::bit(std::size_t plane, std::size_t row) const {
  if (repeats || (pads_with_first && row >= rows)) row = 0;
  return row < rows ? column->planes[plane][(first + row) / 64] >> ((first + row) % 64) & 1 : 0;
}

DoubleWord ClearInput::value(std::size_t row) const {
  const ColumnType& type = column->spec.type;
  DoubleWord value = type.is_signed() ? 0 - DoubleWord{bit(type.bits - 1, row)} : 0;
  for (std::size_t plane = type.bits; plane-- > 0;) value = value << 1 | bit(plane, row);
  return value;
}

mpz_class ClearInput::integer(std::size_t row) const {
  const ColumnType& type = column->spec.type;
  mpz_class result = type.is_signed() ? -static_cast<long>(bit(type.bits - 1, row)) : 0;
  for (std::size_t end = type.bits; end > 0;) {
    const std::size_t count = std::min<std::size_t>(end, 64);
    Word word = 0;
    for (std::size_t taken = 0; taken < count; ++taken) word = word << 1 | bit(--end, row);
    (result <<= count) += word;
  }
  return result;
}

std::vector<ClearInput> windows(std::vector<ClearInput> inputs, std::size_t start, std::size_t count) {
  for (ClearInput& input : inputs) input = input.window(start, count);
  return inputs;
}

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

Table blank_table(const std::vector<ColumnSpec>& specs, std::size_t rows) {
  Table table{.rows = rows};
  for (const ColumnSpec& spec : specs)
    table.columns.push_back({spec, std::vector<BitPlane>(spec.type.bits, BitPlane(plane_words(rows)))});
  return table;
}

void store_bits(Column& column, std::size_t row, std::size_t first_bit, std::size_t count, DoubleWord value) {
  for (std::size_t bit = first_bit; bit < first_bit + count; ++bit, value >>= 1)
    column.planes[bit][row / 64] |= static_cast<Word>(value & 1) << (row % 64);
}

void store_rows(BitPlane& plane, std::size_t rows, std::size_t first_word, std::span<const Word> words) {
  for (std::size_t at = first_word; at < std::min(plane.size(), first_word + words.size()); ++at)
    plane[at] = words[at - first_word] & rows_mask(rows, at);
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

}  // namespace hetool
