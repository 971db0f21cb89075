
#include "drivers/exact/search/workloads.h"
#include "runtime/decrypt.h"
#include "runtime/file_checks.h"
#include "runtime/workbench.h"
#include "support/catch.h"
#include "support/circuits.h"
#include "support/refusal.h"

using namespace hetool;

namespace {

void check_bound(const test::Workbench& bench, const std::string& name, const BitPlane& expected) {
  const runtime::Decrypted result = bench.decrypt(name, {.unchecked = true});
  const double predicted = runtime::predicted_budget_bits(bench.open(name));
  CAPTURE(predicted, result.measured_budget_bits);
  CHECK(result.table.columns[0].planes[0] == expected);
  CHECK(predicted <= result.measured_budget_bits);
  CHECK(result.measured_budget_bits - predicted <= 60);
}

}  // namespace

TEST_CASE("the bound holds for 40 squarings, and the next eval is refused", "[long]") {
  test::Random random(1);
  const Circuit circuit = exact::squarings(40);
  const test::Workbench bench({.circuits = {circuit}});
  const Table x = test::random_table(test::bits_column("x"), 2048, random);
  bench.encrypt(x, "x");
  bench.evaluate(circuit, {"x"}, {}, "out");
  check_bound(bench, "out", x.columns[0].planes[0]);

  CHECK(test::refusal_of([&] { bench.evaluate(exact::squarings(1), {"out"}, {}, "again"); }).code ==
        ExitCode::wrong_result);
  bench.evaluate(exact::squarings(5), {"out"}, {}, "garbage", {.unchecked = true});
  CHECK(bench.decrypt("garbage", {.unchecked = true}).measured_budget_bits < 1);
}

TEST_CASE("the bound holds for 20 products by one ciphertext, in one eval and in twenty", "[long]") {
  test::Random random(2);
  const Table x = test::random_table(test::bits_column("x"), 1024, random);
  const Table y = test::random_table(test::bits_column("y"), 1024, random);
  BitPlane both = x.columns[0].planes[0];
  for (std::size_t i = 0; i < both.size(); ++i) both[i] &= y.columns[0].planes[0][i];

  const std::size_t evals = GENERATE(1, 20);
  const Circuit circuit = test::repeated_product(20 / evals);
  const test::Workbench bench({.circuits = std::vector<compile::Computation>(evals, circuit)});
  bench.encrypt(x, "x");
  bench.encrypt(y, "y");
  for (std::size_t eval = 0; eval < evals; ++eval) bench.evaluate(circuit, {"x", "y"}, {}, "y");
  check_bound(bench, "y", both);
}

TEST_CASE("tripling in a loop is refused before its noise can wrap round") {
  Circuit tripling("tripling");
  const Wire x = tripling.add_input(test::bits_column("x"))[0];
  tripling.add_output({test::bits_column("x"), {tripling.add_sum({x, x, x})}});
  test::Random random(3);
  const Table table = test::random_table(test::bits_column("x"), 100, random);
  const test::Workbench bench({.circuits = std::vector<compile::Computation>(6, tripling)});
  bench.encrypt(table, "x");
  int steps = 0;
  while (test::refusal_of([&] { bench.evaluate(tripling, {"x"}, {}, "x"); }).code == ExitCode::success) {
    check_bound(bench, "x", table.columns[0].planes[0]);
    REQUIRE(++steps < 30);
  }
  CHECK(steps >= 6);
}

TEST_CASE("noise above the bound in a file's header is refused at decryption") {
  test::Random random(4);
  const test::Workbench bench({.circuits = {exact::squarings(2)}});
  bench.encrypt(test::random_table(test::bits_column("x"), 10, random), "x");
  const format::ContainerReader honest = bench.open("x");
  format::Header header = honest.header();
  for (double& bits : header.columns[0].noise) bits -= 20;
  os::OutputFile output(bench.path("understated"));
  format::ContainerWriter(output, header).write_ciphertext(0, honest.read_ciphertext(0));
  output.commit();
  CHECK(test::refusal_of([&] { return bench.decrypt("understated"); }).code == ExitCode::wrong_result);
}
