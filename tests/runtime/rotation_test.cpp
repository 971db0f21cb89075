#include <algorithm>
#include <numeric>

#include "runtime/workbench.h"
#include "support/catch.h"
#include "support/circuits.h"
#include "support/refusal.h"

using namespace hetool;

namespace {

/// y is x, times x after a rotation.
Circuit rotating(std::size_t exponent) {
  Circuit circuit("rotating");
  const Wire x = circuit.add_input(test::bits_column("x"))[0];
  circuit.add_output({test::bits_column("y"), {circuit.add_product(x, circuit.add_rotation(x, exponent))}});
  return circuit;
}

/// The least among a number's multiples by powers of 2, as docs/formats.md defines it.
std::size_t leader_of(std::size_t unit, std::size_t index) {
  std::size_t least = unit;
  for (std::size_t next = 2 * unit % index; next != unit; next = 2 * next % index)
    least = std::min(least, next);
  return least;
}

bool bit_at(const Table& table, std::size_t row) {
  return ClearInput{table.columns.data(), table.rows}.bit(0, row) != 0;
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

TEST_CASE("a rotation moves the slots as its automorphism does, with its key wherever the file has it",
          "[long]") {
  constexpr std::size_t kExponent = 7;
  const test::Workbench bench({.circuits = {rotating(kExponent)}, .no_sharing = true});
  const std::size_t index = bench.open("eval.key").header().parameters.shape().index;
  std::vector<std::size_t> leaders;
  for (std::size_t unit = 1; unit < index; ++unit)
    if (std::gcd(unit, index) == 1 && leader_of(unit, index) == unit) leaders.push_back(unit);
  REQUIRE(leaders.size() == bench.slots());

  test::Random random(1);
  const Table x = test::random_table(test::bits_column("x"), leaders.size(), random);
  bench.encrypt(x, "x.ct");
  if (GENERATE(false, true)) reverse_keys(bench);
  bench.evaluate(rotating(kExponent), {"x.ct"}, {}, "y.ct");
  const Table y = bench.decrypt("y.ct").table;
  for (std::size_t slot = 0; slot < leaders.size(); ++slot) {
    const std::size_t source =
        std::ranges::find(leaders, leader_of(leaders[slot] * kExponent % index, index)) - leaders.begin();
    REQUIRE(bit_at(y, slot) == (bit_at(x, slot) && bit_at(x, source)));
  }

  const test::Refusal refusal =
      test::refusal_of([&] { bench.evaluate(rotating(1021), {"x.ct"}, {}, "z.ct"); });
  CHECK(refusal.code == ExitCode::wrong_result);
  CHECK(refusal.mentions("no key"));
}
