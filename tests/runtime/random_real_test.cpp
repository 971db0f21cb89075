#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "language/syntax/parser.h"
#include "runtime/clear_evaluation.h"
#include "runtime/decrypt.h"
#include "runtime/workbench.h"
#include "support/backends.h"
#include "support/catch.h"
#include "table/numbers/interval.h"

using namespace hetool;

namespace {

using Numbers = std::vector<long double>;

/// An expression as text, beside its values by the C library.
struct Formula {
  std::string text;
  Numbers values;
};

template <typename Function>
Formula mapped(Formula x, const char* pattern, Function function) {
  for (long double& value : x.values) value = function(value);
  return {fmt::format(fmt::runtime(pattern), x.text), std::move(x.values)};
}

long double mean_of(const Numbers& values) {
  return std::reduce(values.begin(), values.end()) / values.size();
}

/// The reals, and then the exact ones.
constexpr std::size_t kRealColumns = 3;

Formula draw_condition(const std::vector<Formula>& columns, test::Random& random) {
  const Formula& count = columns[kRealColumns];
  const Formula& price = columns[kRealColumns + 1];
  const std::size_t choice = random() % 4;
  if (choice == 0) return mapped(count, "{} >= 3", [](long double v) { return v >= 3; });
  if (choice == 1) return mapped(price, "{} < 1.5", [](long double v) { return v < 1.5L; });
  if (choice == 2)
    return mapped(count, "{} % 3 == 1", [](long double v) { return std::fmod(v + 9, 3) == 1; });
  Formula both{"n > price || n == -8", count.values};
  for (std::size_t row = 0; row < both.values.size(); ++row)
    both.values[row] = count.values[row] > price.values[row] || count.values[row] == -8 ? 1 : 0;
  return both;
}

Formula chosen(const Formula& condition, Formula x, const Formula& y) {
  for (std::size_t row = 0; row < x.values.size(); ++row)
    if (condition.values[row] == 0) x.values[row] = y.values[row];
  return {fmt::format("({} ? {} : {})", condition.text, x.text, y.text), x.values};
}

Formula with_kink(Formula x, const Formula& y, std::size_t choice) {
  if (choice == 0) return mapped(x, "abs({} - 0.25)", [](long double v) { return std::abs(v - 0.25L); });
  for (std::size_t row = 0; row < x.values.size(); ++row)
    x.values[row] =
        choice == 1 ? std::min(x.values[row], y.values[row]) : std::max(x.values[row], y.values[row]);
  return {fmt::format("{}({}, {})", choice == 1 ? "min" : "max", x.text, y.text), x.values};
}

/// With `is_mixed`, it also has waves, kinks and conditions on exact columns.
Formula draw(const std::vector<Formula>& columns, int nesting, test::Random& random, bool is_mixed = false) {
  if (nesting == 0) return columns[random() % kRealColumns];
  const std::size_t choice = is_mixed && random() % 3 != 0 ? 20 + random() % 8 : random() % 20;
  Formula x = draw(columns, nesting - 1, random, is_mixed);
  if (choice == 20) return mapped(x, "sin({})", [](long double v) { return std::sin(v); });
  if (choice == 21) return mapped(x, "cos(2 * {})", [](long double v) { return std::cos(2 * v); });
  if (choice > 21) {
    const Formula y = draw(columns, nesting - 1, random, is_mixed);
    return choice < 25 ? with_kink(x, y, choice - 22) : chosen(draw_condition(columns, random), x, y);
  }
  const long double mean = mean_of(x.values);
  // Each function's argument is kept small, so that the test is quick.
  if (choice == 0) return mapped(x, "exp({} / 16)", [](long double v) { return std::exp(v / 16); });
  if (choice == 1)
    return mapped(x, "sigmoid(0.25 * {})", [](long double v) { return 1 / (1 + std::exp(-v / 4)); });
  if (choice == 2) return mapped(x, "tanh({} / 8)", [](long double v) { return std::tanh(v / 8); });
  if (choice == 3)
    return mapped(x, "(1 / (50 + pow({}, 2)))", [](long double v) { return 1 / (50 + v * v); });
  if (choice == 4)
    return mapped(x, "log(60 + pow({}, 2))", [](long double v) { return std::log(60 + v * v); });
  if (choice == 5)
    return mapped(x, "sqrt(40 + pow({}, 2))", [](long double v) { return std::sqrt(40 + v * v); });
  if (choice == 6) return mapped(x, "({0} - mean({0}))", [mean](long double v) { return v - mean; });
  if (choice == 7) return mapped(x, "(1e-4 * {} - 2.5)", [](long double v) { return v / 10000 - 2.5L; });
  const Formula y = draw(columns, nesting - 1, random, is_mixed);
  for (std::size_t row = 0; row < x.values.size(); ++row)
    x.values[row] = choice < 14 ? x.values[row] * y.values[row] : x.values[row] - 0.3L * y.values[row];
  return {fmt::format("({} {} {})", x.text, choice < 14 ? "*" : "- 0.3 *", y.text), x.values};
}

struct Sample {
  std::string text;
  std::vector<Table> tables;
  Numbers expected;
};

/// Each is a table of the sample.
std::vector<Formula> draw_columns(Sample& sample, std::size_t seed, std::size_t rows) {
  std::vector<Formula> columns;
  test::Random cells(seed + rows);
  for (const char* declaration : {"a:real[-1,1]", "b:real[2,2.5]", "c:real[-0.5,3]"}) {
    const ColumnSpec spec = ColumnSpec::parse(declaration);
    const Interval range = Interval::of(spec.type);
    sample.text += fmt::format("input {}\n", declaration);
    Column& column = sample.tables.emplace_back(blank_table({spec}, rows)).columns[0];
    Formula& formula = columns.emplace_back(Formula{spec.name});
    for (std::size_t row = 0; row < rows; ++row) {
      const Real share = row < 8 ? Real(cells() % 2) : Real(cells() % 1000001) / 1000000;
      const Decimal cell = Decimal::of(range.lowest + 2 * range.radius() * share, -7);
      store_bits(column, row, 0, spec.type.bits, cell.pack());
      formula.values.push_back(std::stold(cell.to_string()));
    }
  }
  return columns;
}

Sample draw_mixed_sample(std::size_t seed, std::size_t rows) {
  Sample sample;
  std::vector<Formula> columns = draw_columns(sample, seed, rows);
  test::Random cells(seed + rows + 1);
  for (const char* declaration : {"n:int[-8,7]", "price:decimal[0.0,3.1]"}) {
    const ColumnSpec spec = ColumnSpec::parse(declaration);
    sample.text += fmt::format("input {}\n", declaration);
    Column& column = sample.tables.emplace_back(blank_table({spec}, rows)).columns[0];
    Formula& formula = columns.emplace_back(Formula{spec.name});
    for (std::size_t row = 0; row < rows; ++row) {
      const Word code = cells() % (Word{1} << spec.type.bits);
      store_bits(column, row, 0, spec.type.bits, code);
      formula.values.push_back(spec.name == "n" ? code - 8.0L : code / 10.0L);
    }
  }
  test::Random random(seed);
  const Formula x = draw(columns, 2, random, true);
  if (seed % 3 != 0) return {sample.text + "y = " + x.text, sample.tables, x.values};
  const Formula condition = draw_condition(columns, random);
  const Formula kept = chosen(condition, x, {"0", Numbers(rows)});
  return {sample.text + fmt::format("y = sum({}) / sum({})", kept.text, condition.text),
          sample.tables,
          {mean_of(kept.values) / mean_of(condition.values)}};
}

Sample draw_sample(std::size_t seed, std::size_t rows) {
  Sample sample;
  const std::vector<Formula> columns = draw_columns(sample, seed, rows);
  test::Random random(seed);
  const Formula x = draw(columns, 2 + static_cast<int>(seed % 2), random);
  const long double mean = mean_of(x.values);
  const Numbers squares = mapped(x, "{}", [mean](long double v) { return (v - mean) * (v - mean); }).values;
  sample.text += fmt::format("y = {}({})", seed % 5 == 0 ? "mean" : seed % 5 == 1 ? "var" : "", x.text);
  sample.expected = seed % 5 > 1 ? x.values : Numbers{seed % 5 == 0 ? mean : mean_of(squares)};
  return sample;
}

double largest_error(const Table& table, const Numbers& expected) {
  REQUIRE(table.rows == expected.size());
  long double largest = 0;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const Decimal cell = Decimal::unpack(ClearInput{table.columns.data(), table.rows}.value(row));
    largest = std::max(largest, std::abs(std::stold(cell.to_string()) - expected[row]));
  }
  return static_cast<double>(largest);
}

}  // namespace

TEST_CASE("random programs on reals keep within their bounds, and the bounds are close", "[long]") {
  // HETOOL_TEST_PROGRAMS asks for a longer run.
  const char* asked = std::getenv("HETOOL_TEST_PROGRAMS");
  std::vector<double> gaps;
  for (std::size_t seed = 0; seed < (asked != nullptr ? std::stoul(asked) : 20); ++seed) {
    const language::Query program =
        language::parse("random.he", draw_sample(seed, 1).text, language::Inputs::declared);
    CAPTURE(seed, program.text);
    const int precision = 12 + static_cast<int>(seed % 4) * 6;
    const test::Workbench bench({.circuits = {program}, .rows = 40000, .precision = {precision}});
    for (const std::size_t rows : {1 + seed % 3, bench.slots() - 1 + seed / 3 % 3}) {
      CAPTURE(rows);
      const Sample sample = draw_sample(seed, rows);
      bench.encrypt(sample.tables[0], "a");
      bench.encrypt(sample.tables[1], "b", "secret.key");
      bench.encrypt(sample.tables[2], "c");
      const bool is_public = seed % 7 < 2;
      const std::vector<std::string> encrypted =
          is_public ? std::vector<std::string>{"a", "b"} : std::vector<std::string>{"a", "b", "c"};
      const std::vector<Table> clear(is_public ? 1 : 0, sample.tables[2]);
      bench.evaluate(program, encrypted, clear, "out");

      const runtime::Decrypted result = bench.decrypt("out");
      const double bound = bench.error_bound("out");
      CHECK(bound <= std::exp2(-precision));
      CHECK(largest_error(result.table, sample.expected) <= bound + 1e-15);
      CHECK(largest_error(runtime::evaluate_in_clear(program, {}, bench.inputs({}, sample.tables), 0),
                          sample.expected) < 1e-13);
      if (rows > 3) gaps.push_back(std::log2(bound / largest_error(result.table, sample.expected)));

      if (seed > 1 || rows > 3) continue;
      std::size_t threads = 0;
      for (const kernels::Backend* backend : test::all_backends()) {
        with_threads(++threads,
                     [&] { bench.evaluate(program, encrypted, clear, "again", {.backend = backend}); });
        CHECK((test::read_file(bench.path("again")) == test::read_file(bench.path("out"))));
      }
    }
  }
  std::ranges::sort(gaps);
  if (asked != nullptr)
    WARN("bits from the error to the bound: median " << gaps[gaps.size() / 2] << ", ninth decile "
                                                     << gaps[gaps.size() * 9 / 10]);
  CHECK(gaps[gaps.size() * 3 / 4] < 8);
}

TEST_CASE("random programs that mix exact values and reals print only digits that are right", "[long]") {
  const char* asked = std::getenv("HETOOL_TEST_PROGRAMS");
  for (std::size_t seed = 0; seed < (asked != nullptr ? std::stoul(asked) : 18); ++seed) {
    const language::Query program =
        language::parse("random.he", draw_mixed_sample(seed, 1).text, language::Inputs::declared);
    CAPTURE(seed, program.text);
    // The ring is far too small to be secure.
    const test::Workbench bench(
        {.circuits = {program}, .rows = 4000, .security_bits = 1, .ring_dimension = 1024});
    for (const std::size_t rows : {1 + seed % 4, 5 * bench.slots() + seed % 2}) {
      CAPTURE(rows);
      const Sample sample = draw_mixed_sample(seed, rows);
      std::vector<std::string> encrypted;
      std::vector<Table> clear;
      for (const Table& table : sample.tables)
        if (const std::string& name = table.columns[0].spec.name; name == "price" && seed % 4 == 1)
          clear.push_back(table);
        else
          bench.encrypt(table, encrypted.emplace_back(name));
      bench.evaluate(program, encrypted, clear, "out");

      const Table result = bench.decrypt("out").table;
      const Table exact = runtime::evaluate_in_clear(program, {}, bench.inputs({}, sample.tables), 0);
      const auto first_cell = [](const Table& table) {
        return Decimal::unpack(ClearInput{table.columns.data(), table.rows}.value(0));
      };
      if (std::isnan(sample.expected[0])) {
        CHECK((first_cell(result) == Decimal::missing() && first_cell(exact) == Decimal::missing()));
        continue;
      }
      const double unit = std::pow(10.0, first_cell(result).exponent);
      CHECK(largest_error(result, sample.expected) <= unit + 1e-15);
      CHECK(largest_error(exact, sample.expected) < 1e-13);
      const bool has_kink = std::ranges::any_of(std::array{"abs", "min", "max"}, [&](const char* name) {
        return program.text.find(name) != std::string::npos;
      });
      CHECK(unit <= (has_kink ? 1 : 1e-4));
    }
  }
}
