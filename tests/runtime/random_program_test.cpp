#include <array>

#include "base/parallel.h"
#include "language/syntax/parser.h"
#include "params/rings.h"
#include "runtime/clear_evaluation.h"
#include "runtime/workbench.h"
#include "schemes/exact/variant.h"
#include "search/request.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/random_programs.h"

using namespace hetool;
using test::Numbers;

namespace {

Table table_of(const test::Sample& sample, std::size_t first, std::size_t count) {
  Table table = test::table_of(sample.specs, sample.columns);
  table.columns = {table.columns.begin() + static_cast<long>(first),
                   table.columns.begin() + static_cast<long>(first + count)};
  return table;
}

/// The first columns under the public key, the last under the secret key, and the third in the clear or not.
void check_three_ways(const test::Workbench& bench, const language::Query& program,
                      const test::Sample& sample, bool third_is_public, Word modulus = 0) {
  CAPTURE(sample.text, sample.columns[0].size());
  bench.encrypt(table_of(sample, 0, third_is_public ? 2 : 3), "first");
  bench.encrypt(table_of(sample, 3, sample.specs.size() - 3), "last", "secret.key");
  const std::vector<Table> clear(third_is_public ? 1 : 0, table_of(sample, 2, 1));
  bench.evaluate(program, {"first", "last"}, clear, "out");
  CHECK((test::values_of(bench.decrypt("out").table) == sample.expected));

  const std::vector<engine::Input> inputs = bench.inputs({}, {table_of(sample, 0, sample.specs.size())});
  CHECK((test::values_of(runtime::evaluate_in_clear(program, {}, inputs, modulus)) == sample.expected));
}

}  // namespace

TEST_CASE("random programs agree three ways: encrypted, in the clear, and in GMP", "[long]") {
  // HETOOL_TEST_PROGRAMS asks for a longer run.
  const char* asked = std::getenv("HETOOL_TEST_PROGRAMS");
  for (std::size_t seed = 0; seed < (asked != nullptr ? std::stoul(asked) : 24); ++seed) {
    const exact::Variant variant = seed % 2 == 0 ? exact::Variant::hps : exact::Variant::bgv;
    CAPTURE(seed, name_of(variant));
    const test::SampleSize size{.column_bits = 3 + seed % 3, .nesting = 2};
    const language::Query program =
        language::parse("random.he", test::draw_sample(seed, size, 1).text, language::Inputs::declared);
    CAPTURE(program.text);
    const test::Workbench bench(
        {.circuits = {program}, .rows = 65537, .scheme = std::string(scheme_name(variant))});
    const std::size_t slots = bench.slots();
    for (const std::size_t rows : {std::size_t{1}, slots - 1, slots, slots + 1})
      check_three_ways(bench, program, test::draw_sample(seed, size, rows), seed % 5 == 0);
  }
}

TEST_CASE("general parameters keep residues and wide integers exact, with the same bytes on every back end",
          "[long]") {
  struct Scenario {
    Word plain_modulus;
    const char* result_type;
    std::array<const char*, 3> column_types;
    const char* secret;
  };
  const Scenario scenario = GENERATE(Scenario{2, nullptr, {"mod", "mod", "mod"}, "binary"},
                                     Scenario{7, nullptr, {"mod", "i2", "mod"}, "ternary"},
                                     Scenario{257, nullptr, {"mod", "mod", "i8"}, "gaussian"},
                                     Scenario{65537, nullptr, {"mod", "u16", "mod"}, "sparse:128"},
                                     Scenario{1125899904679937, nullptr, {"mod", "mod", "i40"}, "ternary"},
                                     Scenario{65537, "i44", {"i7", "u6", "bool"}, "binary"},
                                     Scenario{65537, "i128", {"i28", "u27", "i3"}, "ternary"});
  CAPTURE(scenario.plain_modulus);
  search::Request request{.depth = 3,
                          .plain_modulus = scenario.plain_modulus,
                          .secret = SecretDistribution::parse(scenario.secret)};
  if (scenario.result_type != nullptr) request.type = ColumnType::parse(scenario.result_type);
  const test::Workbench bench(request);
  const Word modulus = scenario.result_type == nullptr ? scenario.plain_modulus : 0;

  test::Random random(scenario.plain_modulus);
  for (const std::size_t rows : {bench.slots() + 1, std::size_t{1}}) {
    test::Sample sample{.text = "y = (a * b - c) * (a - 3 * d) * a + b * c - 2; z = a * sum(a * b - c + 1)"};
    for (const char* type :
         {scenario.column_types[0], scenario.column_types[1], scenario.column_types[2], "bool"}) {
      sample.specs.push_back({std::string(1, "abcd"[sample.specs.size()]), ColumnType::parse(type, modulus)});
      sample.columns.push_back(test::draw_column(sample.specs.back().type, rows, random));
    }
    const auto reduced = [modulus](const mpz_class& value) -> mpq_class {
      return modulus == 0 ? value : mpz_class(mpz_fdiv_ui(value.get_mpz_t(), modulus));
    };
    const Numbers &a = sample.columns[0], &b = sample.columns[1], &c = sample.columns[2],
                  &d = sample.columns[3];
    mpz_class sum;
    for (std::size_t i = 0; i < rows; ++i) sum += a[i] * b[i] - c[i] + 1;
    sample.expected.resize(2);
    for (std::size_t i = 0; i < rows; ++i) {
      sample.expected[0].emplace_back(
          reduced((a[i] * b[i] - c[i]) * (a[i] - 3 * d[i]) * a[i] + b[i] * c[i] - 2));
      sample.expected[1].emplace_back(reduced(a[i] * sum));
    }
    const language::Query program = language::parse("-e", sample.text, language::Inputs::from_files);
    check_three_ways(bench, program, sample, true, modulus);

    if (rows == 1 || bench.slots() > 8192) continue;
    std::size_t threads = 0;
    for (const kernels::Backend* backend : test::all_backends()) {
      with_threads(++threads, [&] {
        bench.evaluate(program, {"first", "last"}, {table_of(sample, 2, 1)}, "again", {.backend = backend});
      });
      CHECK((test::read_file(bench.path("again")) == test::read_file(bench.path("out"))));
    }
  }
}
