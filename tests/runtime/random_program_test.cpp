#include <fmt/format.h>

#include "base/parallel.h"
#include "runtime/workbench.h"
#include "support/backends.h"
#include "support/catch.h"

using namespace hetool;

namespace {

using Numbers = std::vector<mpz_class>;

/// An expression as text, beside its values in GMP.
struct Formula {
  std::string text;
  Numbers values;
};

/// Both ends of the type come first.
Formula draw_column(const ColumnSpec& spec, std::size_t rows, bool one_row, test::Random& random) {
  const Range range = Range::of(spec.type);
  Numbers values{range.highest, range.lowest};
  while (values.size() < rows)
    values.emplace_back(range.lowest + (mpz_class(random()) << 64 | random()) % range.size());
  if (one_row) values.assign(rows, range.lowest + 1);
  values.resize(rows);
  return {spec.name, values};
}

Table table_of(const ColumnSpec& spec, const Numbers& values, std::size_t rows) {
  Table table = blank_table({spec}, rows);
  for (std::size_t row = 0; row < rows; ++row)
    for (std::size_t bit = 0; bit < spec.type.bits; ++bit)
      table.columns[0].planes[bit][row / 64] |= static_cast<Word>(mpz_tstbit(values[row].get_mpz_t(), bit))
                                                << (row % 64);
  return table;
}

/// A polynomial of at most this degree.
Formula draw_formula(const std::vector<Formula>& columns, int degree, int nesting, test::Random& random) {
  const std::size_t choice = random() % 8;
  if (degree == 0 || (nesting == 0 && choice == 0)) {
    const long constant = static_cast<long>(random() % 7) - 3;
    return {std::to_string(constant), Numbers(columns[0].values.size(), constant)};
  }
  if (nesting == 0) return columns[random() % columns.size()];
  const char operation = "+-+-****"[choice];
  const int left_degree = operation == '*' ? (degree + 1) / 2 : degree;
  Formula left = draw_formula(columns, left_degree, nesting - 1, random);
  const Formula right =
      draw_formula(columns, operation == '*' ? degree - left_degree : degree, nesting - 1, random);
  for (std::size_t row = 0; row < left.values.size(); ++row) {
    if (operation == '*')
      left.values[row] *= right.values[row];
    else
      left.values[row] += (operation == '+' ? 1 : -1) * right.values[row];
  }
  return {fmt::format("({} {} {})", left.text, operation, right.text), left.values};
}

bool holds(const Table& table, std::size_t column, Numbers expected) {
  const ColumnSpec& spec = table.columns[column].spec;
  for (mpz_class& value : expected) {
    if (spec.type.modulus != 0) value = mpz_fdiv_ui(value.get_mpz_t(), spec.type.modulus);
    if (!Range::of(spec.type).holds({value, value})) return false;
  }
  return table.rows == expected.size() &&
         table.columns[column].planes == table_of(spec, expected, table.rows).columns[0].planes;
}

struct Scenario {
  Word plain_modulus;
  const char* result_type;
  std::array<const char*, 3> column_types;
  const char* secret;
};

}  // namespace

TEST_CASE("random programs agree three ways: encrypted, in the clear, and in GMP") {
  const Scenario scenario = GENERATE(Scenario{2, nullptr, {"mod", "mod", "mod"}, "binary"},
                                     Scenario{7, nullptr, {"mod", "i2", "mod"}, "ternary"},
                                     Scenario{257, nullptr, {"mod", "mod", "i8"}, "gaussian"},
                                     Scenario{65537, nullptr, {"mod", "u16", "mod"}, "sparse:128"},
                                     Scenario{1125899904679937, nullptr, {"mod", "mod", "i40"}, "ternary"},
                                     Scenario{65537, "i44", {"i7", "u6", "bool"}, "binary"},
                                     Scenario{65537, "i128", {"i28", "u27", "i3"}, "ternary"});
  plan::Request request{.depth = 3,
                        .plain_modulus = scenario.plain_modulus,
                        .secret = SecretDistribution::parse(scenario.secret)};
  if (scenario.result_type != nullptr) request.type = ColumnType::parse(scenario.result_type);
  const test::Workbench bench(request);
  const Parameters parameters = bench.open("eval.key").header().parameters;

  for (const std::size_t rows : {std::size_t{1}, parameters.slots() + 1}) {
    test::Random random(scenario.plain_modulus + rows);
    std::vector<Formula> columns;
    std::vector<Table> tables;
    for (const char* type : scenario.column_types) {
      const ColumnSpec spec{std::string(1, "abc"[columns.size()]),
                            ColumnType::parse(type, parameters.spec().residue_modulus())};
      const bool one_row = spec.name == "b" && random() % 2 == 0;
      columns.push_back(draw_column(spec, rows, one_row, random));
      tables.push_back(table_of(spec, columns.back().values, one_row ? 1 : rows));
    }
    // The first column is always there, so that a result is a residue whenever its inputs are.
    std::vector<Formula> formulas;
    std::string text;
    for (const int degree : {1, 2, 4}) {
      formulas.push_back(draw_formula(columns, degree, 3, random));
      text += fmt::format("y{} = {} + a - a + 0 * b * c;", degree, formulas.back().text);
    }
    CAPTURE(scenario.plain_modulus, rows, text);
    const program::Program program = program::parse("-e", text);

    bench.encrypt(tables[0], "a");
    bench.encrypt(tables[1], "b", "secret.key");
    bench.evaluate(program, {"a", "b"}, {tables[2]}, "out");
    const Table encrypted = bench.decrypt("out").table;
    const std::vector<runtime::Input> inputs = bench.inputs({}, tables);
    const Table clear = runtime::evaluate_in_clear(runtime::compile(program, inputs), {}, inputs);
    for (std::size_t output = 0; output < formulas.size(); ++output) {
      CHECK(holds(encrypted, output, formulas[output].values));
      CHECK(holds(clear, output, formulas[output].values));
    }

    if (rows > 1 || parameters.shape().dimension > 8192) continue;
    std::size_t threads = 0;
    for (const kernels::Backend* backend : test::all_backends()) {
      with_threads(++threads, [&] {
        bench.evaluate(program, {"a", "b"}, {tables[2]}, "again", {.backend = backend});
      });
      CHECK((test::read_file(bench.path("again")) == test::read_file(bench.path("out"))));
    }
  }
}
