#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "circuit/clear.h"
#include "circuit/rewrite/rewrite.h"
#include "support/catch.h"

namespace hetool::test {

/// A number for each port.
using Row = std::vector<mpz_class>;

/// Every combination if there are few. Otherwise seeded, with the share of ones in each value varied, since
/// long carries and equal halves are rare among uniform bits.
inline std::vector<Row> sample_rows(const Circuit& circuit) {
  std::size_t bits = 0;
  for (const Port& port : circuit.inputs()) bits += port.wires.size();
  const bool is_exhaustive = bits <= 11;
  std::mt19937_64 random(bits);
  std::vector<Row> rows(is_exhaustive ? std::size_t{1} << bits : 512);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::size_t position = 0;
    for (const Port& port : circuit.inputs()) {
      const Word ones_in_64 = std::array<Word, 4>{1, 32, 32, 63}[random() % 4];
      mpz_class& value = rows[row].emplace_back();
      for (std::size_t bit = 0; bit < port.wires.size(); ++bit)
        if (is_exhaustive ? (row >> position++ & 1) != 0 : random() % 64 < ones_in_64)
          mpz_setbit(value.get_mpz_t(), bit);
    }
  }
  return rows;
}

inline std::vector<Row> simulate(const Circuit& circuit, const std::vector<Row>& rows) {
  Table table = blank_table(specs_of(circuit.inputs()), rows.size());
  std::vector<ClearInput> inputs;
  for (Column& column : table.columns) {
    for (std::size_t row = 0; row < rows.size(); ++row)
      for (std::size_t bit = 0; bit < column.planes.size(); ++bit)
        if (mpz_tstbit(rows[row].at(inputs.size()).get_mpz_t(), bit) != 0)
          column.planes[bit][row / 64] |= Word{1} << row % 64;
    inputs.push_back({&column, rows.size()});
  }
  std::vector<Row> results(rows.size());
  for (const Column& column : evaluate_clear(circuit, inputs, rows.size()).columns)
    for (std::size_t row = 0; row < rows.size(); ++row) {
      mpz_class& value = results[row].emplace_back();
      for (std::size_t bit = 0; bit < column.planes.size(); ++bit)
        if ((column.planes[bit][row / 64] >> row % 64 & 1) != 0) mpz_setbit(value.get_mpz_t(), bit);
    }
  return results;
}

/// Whether the circuit agrees with a function from a row of inputs to a row of outputs.
template <typename Meaning>
bool computes(const Circuit& circuit, Meaning meaning) {
  const std::vector<Row> rows = sample_rows(circuit);
  return std::ranges::equal(simulate(circuit, rows), rows, {}, {}, meaning);
}

/// The rewriter's alternatives, with all that it promises of them checked.
inline std::vector<Circuit> checked_alternatives(const Circuit& circuit) {
  std::vector<Circuit> all = rewrite::alternatives(circuit);
  REQUIRE((!all.empty() && all.size() <= 4));
  CHECK(all.front().multiplications() <= circuit.multiplications());
  CHECK(all.back().depth() <= circuit.depth());
  const std::vector<Row> rows = sample_rows(circuit);
  const std::vector<Row> expected = simulate(circuit, rows);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Circuit& one = all[index];
    CHECK(one.name() == circuit.name());
    CHECK((specs_of(one.inputs()) == specs_of(circuit.inputs())));
    CHECK((specs_of(one.outputs()) == specs_of(circuit.outputs())));
    CHECK((simulate(one, rows) == expected));
    if (index == 0) continue;
    CHECK(one.depth() < all[index - 1].depth());
    CHECK(one.multiplications() > all[index - 1].multiplications());
  }
  return all;
}

/// The most wires that are held at once, if an input is loaded at its first use and an output stored at once.
inline std::size_t most_alive(const Circuit& circuit) {
  const std::vector<Gate>& gates = circuit.gates();
  std::vector<std::size_t> first(gates.size(), gates.size());
  std::vector<std::size_t> last(gates.size());
  for (std::size_t wire = 0; wire < gates.size(); ++wire) {
    if (!gates[wire].operands.empty()) first[wire] = last[wire] = wire;
    for (const Wire operand : gates[wire].operands) {
      first[operand] = std::min(first[operand], wire);
      last[operand] = wire;
    }
  }
  std::vector<int> changes(gates.size() + 1);
  for (std::size_t wire = 0; wire < gates.size(); ++wire)
    if (first[wire] <= last[wire]) {
      ++changes[first[wire]];
      --changes[last[wire] + 1];
    }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  return std::ranges::max(changes);
}

}  // namespace hetool::test
