#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "circuit/circuit.h"
#include "kernels/backend.h"
#include "runtime/workbench.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/circuits.h"
#include "table/table.h"

using namespace hetool;

namespace {

constexpr std::size_t kInputs = 3;
constexpr std::size_t kBits = 2;

/// With constants, squares, repeated operands, dead gates, and inputs that go straight to an output.
Circuit random_circuit(test::Random& random) {
  Circuit circuit("random");
  for (std::size_t port = 0; port < kInputs; ++port)
    circuit.add_input(test::bits_column("in" + std::to_string(port), kBits));
  const auto pick = [&](std::size_t recent) {
    return static_cast<Wire>(circuit.gates().size() - 1 -
                             random() % std::min(recent, circuit.gates().size()));
  };
  for (int gate = 0; gate < 30; ++gate) {
    std::vector<Wire> operands(random() % 5);
    for (Wire& operand : operands) operand = pick(12);
    if (operands.size() >= 2 && random() % 2 == 0)
      circuit.add_product(operands[0], operands[1]);
    else
      circuit.add_sum(operands, random() % 2 == 0);
  }
  circuit.add_output({test::bits_column("late", 3), {pick(3), pick(6), pick(6)}});
  circuit.add_output({test::bits_column("any", 3), {pick(100), pick(100), pick(100)}});
  return circuit;
}

bool bit_at(const Table& table, std::size_t column, std::size_t bit, std::size_t row) {
  row = table.rows == 1 ? 0 : row;
  return (table.columns[column].planes[bit][row / 64] >> (row % 64) & 1) != 0;
}

/// One row and one gate at a time, sharing nothing with the bit-sliced evaluation.
bool matches_row_by_row(const Circuit& circuit, const std::vector<Table>& inputs, const Table& result) {
  for (std::size_t row = 0; row < result.rows; ++row) {
    std::vector<bool> values;
    for (const Gate& gate : circuit.gates()) {
      std::size_t ones = gate.constant.get_ui();
      for (const Wire operand : gate.operands) ones += values[operand] ? 1 : 0;
      if (gate.kind == Gate::Kind::input)
        values.push_back(bit_at(inputs[values.size() / kBits], 0, values.size() % kBits, row));
      else
        values.push_back(gate.kind == Gate::Kind::product ? ones == 2 : ones % 2 == 1);
    }
    for (std::size_t port = 0; port < circuit.outputs().size(); ++port)
      for (std::size_t bit = 0; bit < circuit.outputs()[port].wires.size(); ++bit)
        if (bit_at(result, port, bit, row) != values[circuit.outputs()[port].wires[bit]]) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("random circuits give the right rows, and the same bytes on every back end and thread count",
          "[long]") {
  const std::size_t seed = GENERATE(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
  CAPTURE(seed);
  test::Random random(seed);
  const Circuit circuit = random_circuit(random);
  const test::Workbench bench({.circuits = {circuit}});
  const std::size_t slots = bench.slots();
  const std::size_t rows = std::array<std::size_t, 4>{1, slots - 1, slots, slots + 1}[seed % 4];

  std::vector<Table> tables;
  std::vector<std::string> encrypted;
  std::vector<Table> clear;
  for (const Port& port : circuit.inputs()) {
    const bool first = tables.empty();
    tables.push_back(test::random_table(port.spec, first || random() % 2 == 0 ? rows : 1, random));
    if (!first && random() % 2 == 0)
      clear.push_back(tables.back());
    else
      bench.encrypt(tables.back(), encrypted.emplace_back(port.spec.name),
                    random() % 2 == 0 ? "public.key" : "secret.key");
  }

  bench.evaluate(circuit, encrypted, clear, "out");
  const Table result = bench.decrypt("out").table;
  CHECK(result.rows == rows);
  CHECK(matches_row_by_row(circuit, tables, result));

  std::size_t threads = 0;
  for (const kernels::Backend* backend : test::all_backends()) {
    CAPTURE(backend->name);
    with_threads(++threads,
                 [&] { bench.evaluate(circuit, encrypted, clear, "again", {.backend = backend}); });
    CHECK((test::read_file(bench.path("again")) == test::read_file(bench.path("out"))));
  }
}
