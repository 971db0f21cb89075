#include "language/builtins/statistics.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "base/decimal.h"
#include "language/builtins/descent.h"
#include "language/builtins/regression.h"
#include "language/functions/real_operators.h"
#include "language/functions/sorts.h"

namespace hetool::language {
namespace {

constexpr std::size_t kMaxIterations = 100;
constexpr double kMaxRate = 1000;

constexpr double kMaxRidge = 1e18;

std::vector<std::string_view> settings_of(std::string_view name) {
  if (names_match(name, "linreg")) return {"label", "ridge", "standard_errors"};
  if (names_match(name, "logreg")) return {"label", "ridge", "standard_errors", "iterations", "rate"};
  return {};
}

void read_setting(const std::string& name, const std::string& text, Statistics& statistics) {
  const auto refusal = [&](const std::string& expected) {
    return Error(ExitCode::bad_input,
                 fmt::format("--set {}: expected {}, found \"{}\"", name, expected, text));
  };
  const auto number_within = [&](double lowest, double highest) {
    const std::optional<Decimal> number = Decimal::parse(text);
    if (!number || !Interval{lowest, highest}.holds(number->value()))
      throw refusal(fmt::format("a number from {} to {}", lowest, highest));
    return *number;
  };
  if (name == "label") {
    if (text.empty() || text.size() > kMaxNameBytes) throw refusal("the name of a column");
    statistics.label = text;
  } else if (name == "ridge") {
    statistics.ridge = number_within(0, kMaxRidge).value().to_double();
  } else if (name == "standard_errors") {
    if (text != "0" && text != "1") throw refusal("0 or 1");
    statistics.standard_errors = text == "1";
  } else if (name == "rate") {
    statistics.kind = Statistics::Kind::descent;
    statistics.rate = number_within(1 / kMaxRate, kMaxRate);
  } else {
    statistics.kind = Statistics::Kind::descent;
    statistics.iterations = parse_decimal(text).value_or(0);
    if (statistics.iterations < 1 || statistics.iterations > kMaxIterations)
      throw refusal(fmt::format("1 to {}", kMaxIterations));
  }
}

/// An enumeration gives one for each word but its first, against which the others are measured.
std::vector<Variable> variables_of(Graph& graph, const std::string& name, const Value& input) {
  if (input.denominator)
    throw Error(
        ExitCode::bad_input,
        fmt::format("{} cannot take \"{}\", which holds the means of groups", graph.query().origin, name),
        "give it the rows that they came from");
  if (input.present)
    throw Error(
        ExitCode::bad_input,
        fmt::format("{} cannot take \"{}\", whose type allows missing values", graph.query().origin, name),
        "give it a type without ?, and let --skip-missing drop the rows that lack a value");
  if (!input.is_word()) return {{name, RealOperators(graph).as_real(Sorts(graph).as_fraction(input)).node}};
  const std::vector<std::string>& words = input.type.value().words;
  std::vector<Variable> indicators;
  for (std::size_t word = 1; word < words.size(); ++word)
    indicators.push_back(
        {name + "_" + words[word], graph.to_real(graph.equal(input.node, graph.constant(word)))});
  return indicators;
}

void add_moments(Analysis& analysis, const std::string& name, NodeId column) {
  Graph& graph = analysis.graph;
  const Real radius = graph[column].interval.radius();
  const NodeId mean = graph.mean(column);
  const mpq_class centre = graph[column].interval.centre().to_fraction();
  const NodeId square = graph.real_power(graph.real_linear({{column}}, -centre), 2);
  const NodeId shift = graph.real_power(graph.real_linear({{mean}}, -centre), 2);
  const NodeId variance =
      graph.real_narrowed(graph.real_linear({{graph.mean(square)}, {shift, -1}}), {0, radius * radius});
  analysis.add_summary(name + "_mean", mean, radius.to_double());
  analysis.add_summary(name + "_var", variance, (radius * radius).to_double());
}

}  // namespace

bool names_statistics(std::string_view name) {
  return std::ranges::any_of(kStatisticsNames,
                             [name](std::string_view known) { return names_match(name, known); });
}

bool has_setting(std::string_view name, std::string_view setting) {
  return std::ranges::count(settings_of(name), setting) > 0;
}

Query statistics_program(std::string_view name, const BuiltinOptions& settings) {
  using Kind = Statistics::Kind;
  Query program{.origin = fold_name(std::string(name))};
  Statistics statistics{program.origin == "logreg"   ? Kind::logistic
                        : program.origin == "linreg" ? Kind::linear
                                                     : Kind::moments};
  for (const auto& [setting, text] : settings) {
    if (!has_setting(name, setting))
      throw Error(ExitCode::bad_input,
                  fmt::format("--set: {} has no setting \"{}\"", program.origin, setting),
                  statistics.kind == Kind::moments
                      ? "it has none"
                      : fmt::format("its settings are {}", fmt::join(settings_of(name), ", ")));
    read_setting(setting, text, statistics);
  }
  if (statistics.kind != Kind::moments && statistics.label.empty())
    throw Error(ExitCode::bad_input, program.origin + " needs to know which column is the label",
                "pass --set label=NAME, for the column that is to be predicted");
  if (statistics.kind == Kind::descent) {
    if (statistics.ridge > 0 || statistics.standard_errors)
      throw Error(ExitCode::bad_input,
                  "--set: iterations and rate ask for steps of gradient descent, which have no ridge and no "
                  "standard errors",
                  "leave those two out, here and in paramgen, for a fit that converges");
    program.declarations.push_back({.name = statistics.label, .type = "bool"});
  }
  program.statistics = statistics;
  return program;
}

void add_statistics(Analysis& analysis, const Statistics& statistics, const std::vector<Value>& inputs,
                    const Catalog& catalog) {
  const std::string& origin = analysis.graph.query().origin;
  std::vector<Variable> variables;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    std::ranges::move(variables_of(analysis.graph, analysis.inputs[index].spec.name, inputs[index]),
                      std::back_inserter(variables));
    if (index == 0 && variables.size() != 1)
      throw Error(ExitCode::bad_input,
                  fmt::format("{} takes numbers or two words as its label, but \"{}\" has {} words", origin,
                              statistics.label, variables.size() + 1),
                  "give it a column that says whether a row has one of them");
  }
  if (variables.size() < (statistics.label.empty() ? 1 : 2))
    throw Error(ExitCode::bad_input, fmt::format("{} has no column of numbers to work on", origin),
                "give paramgen --columns-from TABLE, and --fit-ranges or types for its columns");
  analysis.summary_rows = 1;
  if (statistics.is_fit()) return add_regression(analysis, statistics, std::move(variables), catalog);
  if (statistics.kind == Statistics::Kind::moments) {
    for (const auto& [name, node] : variables) add_moments(analysis, name, node);
    return;
  }
  std::vector<NodeId> columns;
  std::ranges::transform(variables, std::back_inserter(columns), &Variable::node);
  add_descent(analysis, statistics, columns);
}

}  // namespace hetool::language
