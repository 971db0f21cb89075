#include "circuit/integer_values.h"

#include <algorithm>
#include <map>

namespace hetool {

IntegerValues::IntegerValues(const Circuit& circuit, const std::vector<ClearInput>& inputs,
                             std::size_t first_row, std::size_t rows, Word modulus)
    : rows_(rows), modulus_(modulus), values_(circuit.gates().size()) {
  for (std::size_t port = 0; port < inputs.size(); ++port)
    if (inputs[port].column != nullptr) load(circuit.inputs()[port], inputs[port], first_row);
  for (std::size_t wire = 0; wire < values_.size(); ++wire) {
    const Gate& gate = circuit.gates()[wire];
    if (gate.kind != Gate::Kind::input &&
        std::ranges::none_of(gate.operands, [this](Wire operand) { return values_[operand].empty(); }))
      values_[wire] = evaluate(gate);
  }
}

DoubleWord IntegerValues::reduced(const mpz_class& value) const {
  return modulus_ == 0 ? low_bits(value) : mpz_fdiv_ui(value.get_mpz_t(), modulus_);
}

void IntegerValues::load(const Port& port, const ClearInput& input, std::size_t first_row) {
  const Range range = Range::of(port.spec.type);
  const DoubleWord lowest = low_bits(range.lowest);
  const DoubleWord lowest_reduced = reduced(range.lowest);
  for (std::size_t bit = 0; bit < port.wires.size(); ++bit) {
    Values& values = values_[port.wires[bit]];
    values.reserve(rows_);
    for (std::size_t row = first_row; row < first_row + rows_; ++row)
      values.push_back(port.range ? reduced(reduced(input.value(row) - lowest) + lowest_reduced)
                                  : input.bit(bit, row));
  }
}

IntegerValues::Values IntegerValues::evaluate(const Gate& gate) const {
  const bool product = gate.kind == Gate::Kind::product;
  Values result(rows_, product ? 1 : reduced(gate.constant));
  for (std::size_t index = 0; index < gate.operands.size(); ++index) {
    const Values& operand = values_[gate.operands[index]];
    const DoubleWord weight = reduced(gate.weight(index));
    for (std::size_t row = 0; row < rows_; ++row)
      result[row] = reduced(product ? result[row] * operand[row] : result[row] + weight * operand[row]);
  }
  return result;
}

Table evaluate_integers(const Circuit& circuit, const std::vector<ClearInput>& inputs, std::size_t rows) {
  constexpr std::size_t kRowsAtOnce = 256;
  Table result = blank_table(specs_of(circuit.outputs()), rows);
  for (std::size_t first = 0; first < rows; first += kRowsAtOnce) {
    const std::size_t count = std::min(kRowsAtOnce, rows - first);
    std::map<Word, IntegerValues> by_modulus;
    for (std::size_t index = 0; index < result.columns.size(); ++index) {
      const Port& port = circuit.outputs()[index];
      const Word modulus = port.spec.type.modulus;
      const IntegerValues& values =
          by_modulus.try_emplace(modulus, circuit, inputs, first, count, modulus).first->second;
      for (std::size_t bit = 0; bit < port.wires.size(); ++bit)
        for (std::size_t row = 0; row < count; ++row)
          store_bits(result.columns[index], first + row, bit, port.range ? port.spec.type.bits : 1,
                     values[port.wires[bit]][row]);
    }
  }
  return result;
}

}  // namespace hetool
