#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "circuit/clear.h"
#include "runtime/workbench.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/circuits.h"
#include "support/refusal.h"

using namespace hetool;

namespace {

/// Random XORs and ANDs of rotated words, with constants. Its inputs a and b have two words each, as has its
/// output y. The gates of a word come in any order.
Circuit random_word_circuit(std::size_t bits, std::size_t operations, test::Random& random) {
  Circuit circuit("words");
  std::vector<std::vector<Wire>> words;
  for (const char* name : {"a", "b"}) {
    const std::vector<Wire> wires = circuit.add_input(test::bits_column(name, 2 * bits));
    const auto middle = wires.begin() + static_cast<std::ptrdiff_t>(bits);
    words.insert(words.end(), {{wires.begin(), middle}, {middle, wires.end()}});
  }
  const auto rotated = [&](std::vector<Wire> word) {
    const std::array<std::size_t, 5> amounts{0, 0, 1, bits - 1, 3};
    std::ranges::rotate(word, word.begin() + static_cast<std::ptrdiff_t>(amounts[random() % amounts.size()]));
    return word;
  };
  std::vector<std::size_t> order(bits);
  std::iota(order.begin(), order.end(), 0);
  while (operations-- > 0) {
    const bool is_product = random() % 3 == 0;
    std::vector<std::vector<Wire>> operands{rotated(words.back())};
    for (std::size_t more = is_product ? 1 : random() % 4; more > 0; --more)
      operands.push_back(rotated(words[random() % words.size()]));
    const Word constant = random() % 2 == 0 ? 0 : random();
    std::ranges::shuffle(order, random);
    std::vector<Wire>& word = words.emplace_back(bits);
    for (const std::size_t bit : order) {
      std::vector<Wire> terms;
      terms.reserve(operands.size());
      for (const std::vector<Wire>& operand : operands) terms.push_back(operand[bit]);
      word[bit] = is_product ? circuit.add_product(terms[0], terms[1])
                             : circuit.add_sum(terms, (constant >> bit & 1) != 0);
    }
  }
  std::vector<Wire> output = rotated(words.back());
  std::ranges::copy(rotated(words[random() % words.size()]), std::back_inserter(output));
  circuit.add_output({test::bits_column("y", 2 * bits), output});
  return circuit;
}

std::vector<BitPlane> in_clear(const Circuit& circuit, const Table& a, const Table& b) {
  return evaluate_clear(circuit, {{a.columns.data(), a.rows}, {b.columns.data(), b.rows}}, a.rows)
      .columns[0]
      .planes;
}

/// Writes eval.key again, with its keys in the opposite order.
void reverse_keys(const test::Workbench& bench) {
  const format::ContainerReader original = bench.open("eval.key");
  format::Header header = original.header();
  std::ranges::reverse(header.keys);
  os::OutputFile file(bench.path("eval.key"));
  const format::ContainerWriter writer(file, header);
  std::uint64_t end = original.layout().chunks();
  for (const KeyPurpose& key : header.keys) {
    const std::uint64_t start = original.layout().position(key, 0);
    for (std::size_t row = 0; start + row < end; ++row)
      writer.write_ciphertext(writer.layout().position(key, row), original.read_ciphertext(start + row));
    end = start;
  }
  file.commit();
}

}  // namespace

TEST_CASE("random circuits on words are packed, and equal their bits in the clear", "[long]") {
  const auto seed = GENERATE(range(0, 16));
  test::Random random(seed);
  const std::size_t bits = std::size_t{8} << seed % 4;
  const Circuit circuit = random_word_circuit(bits, 3 + seed / 2, random);
  const test::Workbench bench({.circuits = {circuit},
                               .security_bits = 1,
                               .ring_dimension = 4096,
                               .reduction = ring::Reduction::split});
  CAPTURE(seed);
  // A circuit with no rotation left in it has wider words too.
  REQUIRE(bench.slots() <= 4096 / bits);

  const std::size_t rows = bench.slots() + 1 + random() % 70;
  const Table a = test::random_table(circuit.inputs()[0].spec, rows, random);
  const Table b = test::random_table(circuit.inputs()[1].spec, seed % 3 == 0 ? 1 : rows, random);
  bench.encrypt(a, "a.ct");
  bench.encrypt(b, "b.ct", "secret.key");
  if (seed % 2 == 0) reverse_keys(bench);
  bench.evaluate(circuit, {"a.ct", "b.ct"}, {}, "y.ct");
  CHECK(bench.decrypt("y.ct").table.columns[0].planes == in_clear(circuit, a, b));
  bench.evaluate(circuit, {"a.ct"}, {b}, "y.ct");
  CHECK(bench.decrypt("y.ct").table.columns[0].planes == in_clear(circuit, a, b));
}

TEST_CASE("both layouts give the same bytes on every back end and count of threads", "[long]") {
  const Circuit circuit = compile::builtin_circuit("simon32-64-decrypt", {{"rounds", "6"}});
  const bool is_packed = GENERATE(true, false);
  const test::Workbench bench({.circuits = {circuit},
                               .slots = is_packed ? 1U : 4096U,
                               .security_bits = 1,
                               .ring_dimension = 4096,
                               .reduction = ring::Reduction::split});
  REQUIRE(bench.slots() == (is_packed ? 256 : 4096));
  test::Random random(1);
  const Table block = test::random_table(circuit.inputs()[0].spec, 200, random);
  const Table key = test::random_table(circuit.inputs()[1].spec, 1, random);
  bench.encrypt(block, "block.ct");
  bench.encrypt(key, "key.ct");
  std::optional<Digest> first;
  std::size_t threads = 1;
  for (const kernels::Backend* backend : test::all_backends()) {
    // The emulated lane takes a hundred times as long.
    if (backend == &test::kEmulatedIfmaBackend && !is_packed) continue;
    with_threads(threads++, [&] {
      bench.evaluate(circuit, {"block.ct", "key.ct"}, {}, "out.ct", {.backend = backend});
    });
    os::InputFile file(bench.path("out.ct"));
    const Digest digest = Hasher().add_text(file.read_start(std::size_t{1} << 26)).finish();
    CHECK(digest == first.value_or(digest));
    first = digest;
  }
  CHECK(bench.decrypt("out.ct").table.columns[0].planes == in_clear(circuit, block, key));
}

TEST_CASE("packed keys make a rotation of several, and refuse one that they cannot, or a single bit's") {
  const auto and_rotated = [](std::size_t amount, std::size_t bits) {
    Circuit circuit("rotation");
    const std::vector<Wire> x = circuit.add_input(test::bits_column("x", 8));
    std::vector<Wire> y = x;
    for (std::size_t bit = 0; bit < bits; ++bit) y[bit] = circuit.add_product(x[bit], x[(bit + amount) % 8]);
    circuit.add_output({test::bits_column("x", 8), y});
    return circuit;
  };
  const test::Workbench bench({.circuits = {and_rotated(2, 8), and_rotated(2, 8)},
                               .security_bits = 1,
                               .ring_dimension = 4096,
                               .reduction = ring::Reduction::split});
  test::Random random(1);
  const Table x = test::random_table(test::bits_column("x", 8), 50, random);
  bench.encrypt(x, "x.ct");
  bench.evaluate(and_rotated(6, 8), {"x.ct"}, {}, "y.ct");
  CHECK(bench.decrypt("y.ct").table.columns[0].planes[3][0] ==
        (x.columns[0].planes[3][0] & x.columns[0].planes[1][0]));
  for (const Circuit& circuit : {and_rotated(1, 8), and_rotated(2, 7)}) {
    const test::Refusal refusal = test::refusal_of([&] { bench.evaluate(circuit, {"x.ct"}, {}, "z.ct"); });
    CHECK(refusal.code == ExitCode::wrong_result);
    CHECK(refusal.mentions("pack words of 8 bits"));
  }
}
