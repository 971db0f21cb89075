#include <algorithm>

#include "compile/computation.h"
#include "drivers/exact/run/packing.h"
#include "format/container.h"
#include "language/syntax/parser.h"
#include "ring/catalogue.h"
#include "runtime/workbench.h"
#include "schemes/exact/decryption.h"
#include "schemes/exact/parameters.h"
#include "support/catch.h"
#include "support/random_programs.h"

using namespace hetool;

namespace {

language::Query parsed(const std::string& text) {
  return language::parse("-e", text, language::Inputs::from_files);
}

/// Every slot of a file's first ciphertext, as the holder of the secret key can see them.
ring::Slots::Values all_slots(const test::Workbench& bench, const std::string& name) {
  const format::ContainerReader key = bench.open("secret.key");
  const Parameters& parameters = key.header().parameters;
  const auto ring = ring::make_ring(parameters.shape(), kernels::default_backend());
  const exact::Cipher cipher(*ring, exact::context_of(parameters));
  const exact::Decryption decryption =
      exact::Decryptor(cipher, key.read_secret())
          .decrypt(parameters.crypto().plain_moduli[0], bench.open(name).read_ciphertext(0));
  const ring::Slots::Decoded decoded =
      exact::Packing(parameters, kernels::default_backend()).slots(0).decode(decryption.plaintext);
  REQUIRE(decoded.valid);
  return decoded.values;
}

}  // namespace

TEST_CASE("a sum leaves its total in every slot, and no partial sums", "[long]") {
  const Word modulus = GENERATE(2, 7, 257, 12289, 65537);
  CAPTURE(modulus);
  const language::Query program = parsed("total = sum(x * x + 1)");
  const ColumnSpec column{"x", ColumnType::residue(modulus)};
  const test::Workbench bench({.circuits = {program}, .columns = {column}, .plain_modulus = modulus});
  test::Random random(modulus);
  const test::Numbers values = test::draw_column(column.type, 2 * bench.slots() + 3, random);
  mpz_class total;
  for (const mpz_class& value : values) total = (total + value * value + 1) % modulus;

  bench.encrypt(test::table_of({column}, {values}), "x");
  bench.evaluate(program, {"x"}, {}, "total");
  CHECK(test::values_of(bench.decrypt("total").table)[0][0] == total);
  const ring::Slots::Values slots = all_slots(bench, "total");
  if (modulus != 2) CHECK(std::ranges::count(slots, total.get_ui()) == std::ssize(slots));
  CHECK(std::ranges::count(slots, slots[0]) == std::ssize(slots));
}

TEST_CASE("unused slots never count, whatever an earlier eval has left in them", "[long]") {
  const std::vector<compile::Computation> chain{parsed("y = x + 5"), parsed("total = sum(y * y)")};
  const ColumnSpec column = ColumnSpec::parse("x:u4");
  const test::Workbench bench({.circuits = chain, .columns = {column}, .rows = 10});
  bench.encrypt(test::table_of({column}, {{0, 15, 2}}), "x");
  bench.evaluate(chain[0], {"x"}, {}, "y");
  bench.evaluate(chain[1], {"y"}, {}, "total");
  CHECK(test::values_of(bench.decrypt("total").table)[0][0] == 25 + 400 + 49);
}
