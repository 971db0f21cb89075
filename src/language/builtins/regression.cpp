#include "language/builtins/regression.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "language/analysis/summary_cells.h"

namespace hetool::language {
namespace {

/// The first round has to tell columns apart that are nearly collinear. The later ones only steer, and their
/// noise comes through a long series.
constexpr double kFirstUnit = 0x1p-20;
constexpr double kLaterUnit = 0x1p-2;
/// With fewer rows the noise weighs more, but so do the standard errors that it is measured against. Above
/// the second count, that of the series cancels in part.
constexpr double kFewRows = 0x1p13;
constexpr double kManyRows = 0x1p14;
constexpr double kMostCancelled = 0x1p-6;
constexpr double kUsualWeights = 9;

CellTolerance tolerance_for(const Fit& fit, bool is_first) {
  const auto rows = static_cast<double>(fit.rows);
  const double steepness = static_cast<double>(kRungs.at(fit.rung).reach) / kRungs[0].reach;
  const double later = kLaterUnit * steepness * steepness * std::clamp(kManyRows / rows, kMostCancelled, 1.0);
  // Flooding grows with the weights, and so does the noise of a score.
  const double width = std::max(1.0, static_cast<double>(fit.weights()) / kUsualWeights);
  return {(is_first ? kFirstUnit : later * width) * width * std::max(1.0, kFewRows / rows)};
}

std::vector<std::string> output_names(const std::vector<Variable>& variables, const Statistics& settings,
                                      const std::string& origin) {
  std::vector<std::string> names{"intercept"};
  for (const Variable& feature : std::span(variables).first(variables.size() - 1))
    names.push_back(feature.name);
  for (std::size_t weight = 0; settings.standard_errors && weight < variables.size(); ++weight)
    names.push_back(names[weight] + "_se");
  std::set<std::string> seen;
  for (const std::string& name : names)
    if (!seen.insert(fold_name(name)).second || name.size() > kMaxNameBytes)
      throw Error(ExitCode::bad_input,
                  fmt::format("{} would have an output \"{}\" that is too long, or has the name of another",
                              origin, name),
                  "rename that column");
  return names;
}

/// tanh(score / 2), which is 2 p - 1 for the probability p that the weights of the state give a row.
NodeId prediction(Analysis& analysis, const std::vector<NodeId>& features, std::size_t rung,
                  const Catalog& catalog) {
  Graph& graph = analysis.graph;
  std::vector<Term> terms;
  for (const NodeId feature : features) {
    const ColumnSpec spec = Finish::weight_column(terms.size(), rung);
    const NodeId weight = analysis.add_input(catalog.find_column(spec.name, spec.type)).node;
    terms.push_back({graph.real_product({weight, feature}), {1, 2}});
  }
  // The key's holder has chosen the rung so that this holds.
  const double most = kRungs.at(rung).reach / 2.0;
  return graph.rough_function(RealFunction::tanh, graph.assumed(graph.real_linear(terms), {-most, most}),
                              kRungs.at(rung).bits);
}

}  // namespace

void add_regression(Analysis& analysis, const Statistics& settings, std::vector<Variable> variables,
                    const Catalog& catalog) {
  Graph& graph = analysis.graph;
  std::ranges::rotate(variables, variables.begin() + 1);
  Fit fit{.is_logistic = settings.kind == Statistics::Kind::logistic,
          .ridge = settings.ridge,
          .standard_errors = settings.standard_errors,
          .rows = catalog.rows.highest.get_ui(),
          .rung = settings.rung,
          .has_only_rows = std::ranges::all_of(analysis.inputs, [](const InputColumn& input) {
            return input.encrypted && input.padding.is_first_row;
          })};
  std::vector<NodeId> factors{graph.real_constant(1)};
  for (const Variable& variable : variables) {
    const Interval range = graph[variable.node].interval;
    fit.columns.push_back({range.centre().to_double(), range.radius().to_double()});
    factors.push_back(graph.real_linear({{variable.node, (1 / range.radius()).to_fraction()}},
                                        (-range.centre() / range.radius()).to_fraction()));
  }
  if (fit.cells(0) > kMaxRealCells)
    throw Error(ExitCode::bad_input,
                fmt::format("{} has {} weights to fit, and so would open {} numbers; the limit is {}",
                            graph.query().origin, fit.weights(), fit.cells(0), kMaxRealCells),
                "give it fewer columns, or enums with fewer words");

  const bool is_first = settings.round == 0;
  const CellTolerance tolerance = tolerance_for(fit, is_first);
  std::vector<WantedCell> cells;
  const auto add_mean = [&](NodeId left, NodeId right, const char* text) {
    cells.push_back({graph.mean(graph.real_product({left, right})), text, tolerance});
  };
  if (!is_first) {
    factors.pop_back();
    const NodeId predicted = prediction(analysis, factors, settings.rung, catalog);
    for (NodeId& factor : factors) {
      factor = graph.real_product({predicted, factor});
      add_mean(factor, graph.real_constant(1), "the gradient of the likelihood");
    }
  }
  for (std::size_t row = is_first ? 1 : 0; row < factors.size(); ++row)
    for (std::size_t column = 0; column <= row; ++column)
      add_mean(factors[row], factors[column],
               is_first ? "the means of the columns and of their products in pairs"
                        : "the Hessian of the likelihood");
  if (is_first && fit.is_logistic) {
    const NodeId square = graph.real_power(factors.back(), 2);
    for (const NodeId other : {factors.back(), square})
      add_mean(square, other, "the third and fourth moments of the label");
  }
  open_real_cells(analysis, cells,
                  {.is_summary = true,
                   .names = output_names(variables, settings, graph.query().origin),
                   .fit = fit,
                   .round = settings.round,
                   .rounds = fit.is_logistic ? kMaxFitRounds : 1});
}

}  // namespace hetool::language
