#include "circuit/rewrite/simulation.h"
#include "support/circuits.h"

using namespace hetool;
using namespace hetool::test;

namespace {

using Wires = std::vector<Wire>;

/// Writes logic as netlists do, in one of several styles by turns.
struct Sketch {
  explicit Sketch(Word seed = 0) : random(seed) {}

  Wires input(std::size_t bits) {
    return circuit.add_input(bits_column("in" + std::to_string(circuit.inputs().size()), bits));
  }
  const Circuit& output(const Wires& wires) {
    circuit.add_output({bits_column("out" + std::to_string(circuit.outputs().size()), wires.size()), wires});
    return circuit;
  }
  Wire inverse(Wire a) { return circuit.add_sum({a}, true); }
  Wire both(Wire a, Wire b) { return circuit.add_product(a, b); }
  Wire either(Wire a, Wire b) {
    const Wire not_a = inverse(a);
    return inverse(both(not_a, inverse(b)));
  }
  Wire differ(Wire a, Wire b) {
    if (!only_ands) return circuit.add_sum({a, b});
    const Wire not_both = inverse(both(a, b));
    return both(not_both, either(a, b));
  }
  Wire choose(Wire condition, Wire yes, Wire no) {
    const Wire first = both(condition, yes);
    return either(first, both(inverse(condition), no));
  }

  /// The sum, then the carry.
  std::pair<Wire, Wire> add(Wire a, Wire b, Wire c) {
    const bool is_inverted = random() % 3 == 0;
    if (is_inverted)
      for (Wire* wire : {&a, &b, &c}) *wire = inverse(*wire);
    const Wire half = differ(a, b);
    const Wire sum = differ(half, c);
    const Wire passed = both(half, c);
    const Wire carry =
        only_ands || random() % 2 == 0 ? either(passed, both(a, b)) : differ(a, both(half, differ(a, c)));
    if (is_inverted) return {inverse(sum), inverse(carry)};
    return {sum, carry};
  }

  /// With a ripple carry, and as wide as `total`.
  void accumulate(Wires& total, const Wires& addend, std::size_t shift = 0) {
    Wire carry = zero;
    for (std::size_t bit = shift; bit < total.size(); ++bit)
      std::tie(total[bit], carry) =
          add(total[bit], bit - shift < addend.size() ? addend[bit - shift] : zero, carry);
  }

  Wires multiply(const Wires& a, const Wires& b, std::size_t bits) {
    Wires total(bits, zero);
    for (std::size_t row = 0; row < b.size(); ++row) {
      Wires partial = a;
      for (Wire& wire : partial) wire = both(wire, b[row]);
      accumulate(total, partial, row);
    }
    return total;
  }

  Circuit circuit{"sketch"};
  Wire zero = circuit.add_sum({});
  std::mt19937_64 random;
  bool only_ands = false;
};

/// Gates of every kind on recent wires, so that paths are long and meet again.
Circuit random_logic(Word seed) {
  Sketch sketch(seed);
  Wires wires = sketch.input(1 + seed % 11);
  wires.push_back(sketch.zero);
  const auto pick = [&] {
    const std::size_t reach =
        sketch.random() % 3 == 0 ? wires.size() : std::min<std::size_t>(wires.size(), 5);
    return wires[wires.size() - 1 - sketch.random() % reach];
  };
  for (Word gates = seed % 61; gates > 0; --gates) {
    const Wires in{pick(), pick(), pick()};
    sketch.only_ands = sketch.random() % 4 == 0;
    const Word kind = sketch.random() % 7;
    if (kind == 0) wires.push_back(sketch.both(in[0], in[1]));
    if (kind == 1) wires.push_back(sketch.either(in[0], in[1]));
    if (kind == 2) wires.push_back(sketch.differ(in[0], in[1]));
    if (kind == 3) wires.push_back(sketch.choose(in[0], in[1], in[2]));
    if (kind == 4) wires.push_back(sketch.circuit.add_sum(in, true));
    if (kind < 5) continue;
    const auto [sum, carry] = sketch.add(in[0], in[1], in[2]);
    wires.insert(wires.end(), {sum, carry});
  }
  sketch.output({wires.back()});
  return sketch.output({pick(), pick(), pick(), pick(), pick()});
}

/// Adders of random shape. Some bits are negated, repeated or tapped, which no regrouping may overlook.
Circuit random_adders(Word seed) {
  Sketch sketch(seed);
  const Wires inputs = sketch.input(11);
  const auto rarely = [&] { return sketch.random() % 16 == 0; };
  Wires results;
  Wires carries;
  for (Word columns = 2 + seed % 4; columns > 0; --columns) {
    Wires bits = std::exchange(carries, {});
    for (Word more = 1 + sketch.random() % 5; more > 0; --more) {
      const Wire left = inputs[sketch.random() % inputs.size()];
      bits.push_back(sketch.both(left, inputs[sketch.random() % inputs.size()]));
    }
    const auto take = [&] {
      std::swap(bits[sketch.random() % bits.size()], bits.back());
      const Wire bit = bits.back();
      if (!rarely()) bits.pop_back();
      if (rarely()) results.push_back(bit);
      return rarely() ? sketch.inverse(bit) : bit;
    };
    while (bits.size() > 1) {
      const Wires in{take(), take(), bits.empty() || rarely() ? sketch.zero : take()};
      const auto [sum, carry] = sketch.add(in[0], in[1], in[2]);
      bits.push_back(sum);
      carries.push_back(carry);
    }
    results.push_back(bits[0]);
  }
  results.push_back(sketch.circuit.add_sum(carries));
  return sketch.output(results);
}

}  // namespace

TEST_CASE("constants fold, and common and dead gates go") {
  Sketch sketch;
  const Wires x = sketch.input(4);
  const Wire product = sketch.both(x[0], x[1]);
  sketch.both(x[2], x[3]);
  const std::vector<Circuit> all = checked_alternatives(
      sketch.output({product, sketch.both(x[1], x[0]), sketch.both(x[2], sketch.zero),
                     sketch.either(x[3], sketch.inverse(x[3])), sketch.both(product, x[0]), x[2]}));
  REQUIRE(all.size() == 1);
  CHECK(all[0].multiplications() == 1);
}

TEST_CASE("a chain of XORs becomes one sum, without what cancels") {
  Sketch sketch;
  const Wires x = sketch.input(8);
  Wire parity = sketch.both(x[0], x[1]);
  for (const Wire wire : x) parity = sketch.differ(parity, wire);
  parity = sketch.differ(sketch.differ(parity, x[3]), sketch.both(x[1], x[0]));
  const Circuit best = checked_alternatives(sketch.output({parity})).at(0);
  REQUIRE(best.gates().size() == 9);
  CHECK(best.gates().back().operands.size() == 7);
}

TEST_CASE("a long sum does not wait for all its terms") {
  Sketch sketch;
  const Wires a = sketch.input(300);
  const Wires b = sketch.input(300);
  Wire parity = sketch.inverse(sketch.zero);
  for (std::size_t bit = 0; bit < a.size(); ++bit)
    parity = sketch.differ(parity, sketch.both(a[bit], b[bit]));
  CHECK(most_alive(checked_alternatives(sketch.output({parity})).at(0)) <= 10);
}

TEST_CASE("an XOR takes no AND, and a majority or a multiplexer takes one") {
  Sketch sketch;
  sketch.only_ands = true;
  const Wires x = sketch.input(8);
  const auto [sum, carry] = sketch.add(x[0], x[1], x[2]);
  const Circuit& circuit =
      sketch.output({sum, carry, sketch.differ(x[3], x[4]), sketch.choose(x[5], x[6], x[7])});
  const std::vector<Circuit> all = checked_alternatives(circuit);
  CHECK(all[0].multiplications() == 2);
  CHECK(all[0].depth() == 1);
}

TEST_CASE("a chain of ANDs becomes a tree of as many") {
  Sketch sketch;
  const Wires x = sketch.input(64);
  Wire every = x[0];
  for (const Wire wire : x) every = sketch.both(every, wire);
  const std::vector<Circuit> all = checked_alternatives(sketch.output({every}));
  CHECK(all[0].multiplications() == 63);
  CHECK(all[0].depth() == 6);
}

TEST_CASE("a ripple carry gets logarithmic depth") {
  Sketch sketch;
  sketch.only_ands = GENERATE(false, true);
  Wires total = sketch.input(32);
  total.push_back(sketch.zero);
  sketch.accumulate(total, sketch.input(32));
  const std::vector<Circuit> all = checked_alternatives(sketch.output(total));
  CHECK(all.front().multiplications() == 32);
  // The last carry has degree 33.
  CHECK(all.back().depth() == 6);
  CHECK(all.back().multiplications() <= 32 * 5);
  CHECK(computes(all.back(), [](const Row& in) { return Row{in[0] + in[1]}; }));
}

TEST_CASE("a row of multiplexers gets logarithmic depth") {
  Sketch sketch;
  const Wires conditions = sketch.input(63);
  const Wires values = sketch.input(64);
  Wire chosen = values[63];
  for (std::size_t at = 0; at < 63; ++at) chosen = sketch.choose(conditions[at], values[at], chosen);
  CHECK(checked_alternatives(sketch.output({chosen})).back().depth() <= 7);
}

TEST_CASE("an array multiplier becomes a tree of few more ANDs", "[long]") {
  const std::size_t bits = GENERATE(16, 32);
  Sketch sketch;
  const Wires a = sketch.input(16);
  const std::vector<Circuit> all =
      checked_alternatives(sketch.output(sketch.multiply(a, sketch.input(16), bits)));
  CHECK(all.back().depth() <= 11);
  CHECK(all.back().multiplications() <= all.front().multiplications() * 5 / 4);
  CHECK(computes(all.back(), [bits](const Row& in) { return Row{in[0] * in[1] % (mpz_class(1) << bits)}; }));
}

TEST_CASE("random circuits keep their function", "[long]") {
  for (Word seed = 0; seed < 100; ++seed) {
    INFO("seed " << seed);
    checked_alternatives(random_logic(seed));
    checked_alternatives(random_adders(seed));
  }
}

TEST_CASE("rewriting gives the same circuits every time") {
  const Circuit circuit = random_adders(3);
  CHECK(std::ranges::equal(rewrite::alternatives(circuit), rewrite::alternatives(circuit), {},
                           &Circuit::digest, &Circuit::digest));
}
