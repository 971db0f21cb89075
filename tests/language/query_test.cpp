#include <algorithm>
#include <random>
#include <set>

#include "language/interpret/interpreter.h"
#include "language/syntax/parser.h"
#include "support/catch.h"
#include "support/random_programs.h"

using namespace hetool;
using test::Numbers;

namespace {

constexpr std::size_t kRows = 300;

/// Random rows of the columns that a query declares.
struct Scan {
  std::vector<ColumnSpec> specs;
  std::vector<Numbers> columns;

  explicit Scan(const language::Query& query) : specs(query.declared_inputs(0)) {
    std::mt19937_64 random(specs.size());
    for (const ColumnSpec& spec : specs) {
      Numbers& column = columns.emplace_back();
      const std::size_t count = spec.type.words.empty() ? 1U << spec.type.bits : spec.type.words.size();
      for (std::size_t row = 0; row < kRows; ++row) column.emplace_back(random() % count);
    }
  }

  [[nodiscard]] std::vector<test::Rationals> answer(const language::Query& query) const {
    const auto find_column = [](const std::string& name, const std::optional<ColumnType>& type) {
      return language::InputColumn{{name, type.value()}, Encoding{Form::bits}};
    };
    const language::Analysis analysis = language::analyse(query, {find_column, {kRows, kRows}});
    const Table table = test::table_of(specs, columns);
    std::vector<ClearInput> inputs;
    for (const language::InputColumn& input : analysis.inputs) {
      const auto position = std::ranges::find(specs, input.spec.name, &ColumnSpec::name) - specs.begin();
      inputs.push_back({&table.columns[position], kRows});
    }
    return test::values_of(language::Interpreter(analysis, inputs, kRows).outputs());
  }
};

language::Query parsed(const std::string& text) {
  return language::parse("-e", text, language::Inputs::declared);
}

language::Expression expression(const std::string& text) {
  return parsed("y = " + text).statements[0].finish;
}

}  // namespace

TEST_CASE("a program becomes groups, aggregates and a finishing expression") {
  const language::Statement statement =
      parsed("input x: u8; input g: bool; y = sum(x) + 2 * count() by g").statements[0];
  REQUIRE(statement.groups.size() == 1);
  CHECK(statement.groups[0].name == "g");
  REQUIRE(statement.aggregates.size() == 2);
  CHECK(statement.aggregates[0].name == "sum");
  CHECK(statement.aggregates[1].name == "count");
  CHECK(statement.finish.operands[0].kind == language::Expression::Kind::aggregate);
}

TEST_CASE("aggregates cover the rows that pass the filter, for each combination of groups") {
  language::Query query =
      parsed("input x: u8; input team: enum[red,green,blue]; input paid: bool; y = sum(x) + 1000 * count()");
  query.statements[0].filter = expression("x >= 100");
  query.statements[0].groups = {expression("team"), expression("paid")};
  const Scan scan(query);
  const std::vector<test::Rationals> result = scan.answer(query);

  REQUIRE(result.size() == 3);
  REQUIRE(result[2].size() == 6);
  std::set<std::pair<mpq_class, mpq_class>> groups;
  for (std::size_t group = 0; group < 6; ++group) {
    const mpq_class team = result[0][group].value();
    const mpq_class paid = result[1][group].value();
    groups.emplace(team, paid);
    mpz_class expected;
    for (std::size_t row = 0; row < kRows; ++row)
      if (scan.columns[0][row] >= 100 && scan.columns[1][row] == team && scan.columns[2][row] == paid)
        expected += scan.columns[0][row] + 1000;
    CHECK(result[2][group] == expected);
  }
  CHECK(groups.size() == 6);
}

TEST_CASE("a chain of choices takes the first whose condition holds") {
  const std::size_t choices = GENERATE(1, 3, 4, 5, 17, 150);
  // Tests of equality may repeat a constant, and so are not always exclusive.
  const std::string sign = GENERATE("==", "<", "&");
  std::mt19937_64 random(choices);
  std::vector<unsigned long> constants;
  std::string text = "input x: u8; input z: u4; y = ";
  for (std::size_t index = 0; index < choices; ++index) {
    constants.push_back(sign == "&" ? 1UL << random() % 8 : random() % 256);
    text += "(x " + sign + " " + std::to_string(constants.back()) + (sign == "&" ? ") != 0" : ")") +
            " ? z - " + std::to_string(index) + " : ";
  }
  const language::Query query = parsed(text + "x + 1000");
  const Scan scan(query);

  test::Rationals expected;
  for (std::size_t row = 0; row < kRows; ++row) {
    const unsigned long x = scan.columns[0][row].get_ui();
    const auto first = std::ranges::find_if(constants, [&](unsigned long constant) {
      if (sign == "&") return (x & constant) != 0;
      return sign == "<" ? x < constant : x == constant;
    });
    expected.emplace_back(first == constants.end() ? mpz_class(x + 1000)
                                                   : scan.columns[1][row] - (first - constants.begin()));
  }
  CAPTURE(choices, sign);
  CHECK(scan.answer(query)[0] == expected);
}
