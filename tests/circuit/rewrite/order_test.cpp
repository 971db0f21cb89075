#include "circuit/rewrite/order.h"

#include "circuit/rewrite/simulation.h"
#include "support/circuits.h"

using namespace hetool;
using namespace hetool::test;

namespace {

Circuit checked_order(const Circuit& circuit) {
  Circuit ordered = rewrite::in_frugal_order(circuit);
  const std::vector<Row> rows = sample_rows(circuit);
  CHECK((simulate(ordered, rows) == simulate(circuit, rows)));
  return ordered;
}

}  // namespace

TEST_CASE("ordering drops dead gates and keeps every input") {
  Circuit circuit("idle");
  const std::vector<Wire> x = circuit.add_input(bits_column("x", 3));
  circuit.add_product(x[0], x[1]);
  circuit.add_output(
      {bits_column("y", 3), {circuit.add_product(x[1], x[1]), x[0], circuit.add_sum({}, true)}});
  CHECK(checked_order(circuit).gates().size() == 5);
}

TEST_CASE("a tree that is written level by level is computed branch by branch") {
  Circuit circuit("tree");
  std::vector<Wire> wires = circuit.add_input(bits_column("x", 256));
  for (std::size_t next = 0; next + 1 < wires.size(); next += 2)
    wires.push_back(circuit.add_product(wires[next], wires[next + 1]));
  circuit.add_output({bits_column("y"), {wires.back()}});
  CHECK(most_alive(circuit) > 128);
  // A wire for each of the seven levels above, two operands and their result.
  CHECK(most_alive(checked_order(circuit)) == 10);
}

TEST_CASE("round keys that are all written first are made as the rounds need them") {
  constexpr std::size_t kBits = 16;
  Circuit circuit("rounds");
  const auto mix = [&circuit](const std::vector<Wire>& in) {
    std::vector<Wire> out(kBits);
    for (std::size_t bit = 0; bit < kBits; ++bit)
      out[bit] =
          circuit.add_sum({in[bit], circuit.add_product(in[(bit + 1) % kBits], in[(bit + 7) % kBits])});
    return out;
  };
  std::vector<Wire> state = circuit.add_input(bits_column("block", kBits));
  std::vector<std::vector<Wire>> keys{circuit.add_input(bits_column("key", kBits))};
  while (keys.size() < 40) keys.push_back(mix(keys.back()));
  for (const std::vector<Wire>& key : keys) {
    state = mix(state);
    for (std::size_t bit = 0; bit < kBits; ++bit) state[bit] = circuit.add_sum({state[bit], key[bit]});
  }
  circuit.add_output({bits_column("block", kBits), state});
  CHECK(most_alive(circuit) > 40 * kBits);
  CHECK(most_alive(checked_order(circuit)) <= 4 * kBits);
}

TEST_CASE("a very long chain needs no stack to be ordered", "[long]") {
  CHECK(rewrite::in_frugal_order(repeated_product(200'000)).depth() == 200'000);
}
