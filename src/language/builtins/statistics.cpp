#include "language/builtins/statistics.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/decimal.h"
#include "language/builtins/regression.h"

namespace hetool::language {
namespace {

constexpr std::size_t kMaxIterations = 100;
constexpr double kMaxRate = 1000;

void read_setting(const std::string& name, const std::string& text, Query& program) {
  Statistics& statistics = program.statistics.value();
  const auto refusal = [&](const std::string& expected) {
    return Error(ExitCode::bad_input,
                 fmt::format("--set {}: expected {}, found \"{}\"", name, expected, text));
  };
  if (statistics.trains && name == "label") {
    if (text.empty() || text.size() > kMaxNameBytes) throw refusal("the name of a column");
    program.declarations.push_back({.name = text, .type = "bool"});
  } else if (statistics.trains && name == "iterations") {
    statistics.iterations = parse_decimal(text).value_or(0);
    if (statistics.iterations < 1 || statistics.iterations > kMaxIterations)
      throw refusal(fmt::format("1 to {}", kMaxIterations));
  } else if (statistics.trains && name == "rate") {
    statistics.rate = Decimal::parse(text);
    if (!statistics.rate || !Interval{1 / kMaxRate, kMaxRate}.holds(statistics.rate->value()))
      throw refusal(fmt::format("a number from {} to {}", 1 / kMaxRate, kMaxRate));
  } else {
    throw Error(ExitCode::bad_input, fmt::format("--set: {} has no setting \"{}\"", program.origin, name),
                statistics.trains ? "its settings are label, iterations and rate" : "it has none");
  }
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

Query statistics_program(std::string_view name, const BuiltinOptions& settings) {
  Query program{.origin = fold_name(std::string(name))};
  program.statistics = {.trains = program.origin == "logreg"};
  for (const auto& [setting, text] : settings) read_setting(setting, text, program);
  if (program.statistics->trains && program.declarations.empty())
    throw Error(ExitCode::bad_input, "logreg needs to know which column is the label",
                "pass --set label=NAME, for a column of 0 and 1");
  return program;
}

void add_statistics(Analysis& analysis, const Statistics& statistics, const std::vector<NodeId>& columns) {
  if (columns.size() < (statistics.trains ? 2 : 1))
    throw Error(ExitCode::bad_input,
                fmt::format("{} has no column of numbers to work on", analysis.graph.query().origin),
                "give paramgen --columns-from TABLE, and --fit-ranges or types for its columns");
  analysis.summary_rows = 1;
  if (statistics.trains) return add_regression(analysis, statistics, columns);
  for (std::size_t index = 0; index < columns.size(); ++index)
    add_moments(analysis, analysis.inputs[index].spec.name, columns[index]);
}

}  // namespace hetool::language
