#include <cmath>

#include "language/query/json_checks.h"

namespace hetool::language::finish_json {
namespace {

constexpr std::size_t kMostExponent = 4096;
constexpr std::size_t kMostPrecision = 100;

void add_formula(Json& json, const Formula& formula) {
  json["operations"] = json["results"] = Json::array();
  for (const Formula::Operation& operation : formula.operations) {
    Json terms = Json::array();
    for (const auto& [value, factor] : operation.terms) terms.push_back({value, factor.get_str()});
    json["operations"].push_back({operation.kind, terms, operation.constant.get_str(), operation.function});
  }
  for (const Formula::Result& result : formula.results)
    json["results"].push_back({result.type.to_string(), result.values, result.denominators});
}

Formula::Operation operation_in(const Json& json, std::size_t earlier) {
  using Kind = Formula::Operation::Kind;
  Formula::Operation operation{
      .kind = static_cast<Kind>(count_in(json.at(0), static_cast<std::size_t>(Kind::function))),
      .constant = ratio_in(json.at(2)),
      .function =
          static_cast<RealFunction>(count_in(json.at(3), static_cast<std::size_t>(RealFunction::abs)))};
  for (const Json& term : list_in(json.at(1))) {
    const mpq_class& factor =
        operation.terms.emplace_back(count_in(term.at(0), earlier - 1), ratio_in(term.at(1))).second;
    require_sound(operation.kind != Kind::product ||
                  (factor.get_den() == 1 && factor > 0 && factor <= kMostExponent));
  }
  require_sound(operation.kind != Kind::function || operation.terms.size() == 1);
  return operation;
}

Formula formula_in(const Json& json, const Finish& finish) {
  Formula formula;
  std::size_t values = finish.cells.size();
  for (const Json& operation : list_in(json.at("operations")))
    formula.operations.push_back(operation_in(operation, values++));
  const auto values_in = [values](const Json& list) {
    std::vector<std::size_t> found;
    for (const Json& value : list_in(list)) found.push_back(count_in(value, values - 1));
    return found;
  };
  for (const Json& item : list_in(json.at("results"))) {
    const auto& [type, own, denominators] = formula.results.emplace_back(Formula::Result{
        ColumnType::parse(item.at(0).get<std::string>(), 0), values_in(item.at(1)), values_in(item.at(2))});
    require_sound((type.is_fraction() || type.bits <= kMaxIntegerBits) && !own.empty() &&
                  own.size() == formula.results[0].values.size() &&
                  (denominators.empty()
                       ? !type.is_fraction()
                       : denominators.size() == own.size() && (type.is_fraction() || type.is_real())));
  }
  require_sound(formula.results.size() == finish.names.size() && finish.rounds == 1);
  return formula;
}

Json json_of(const Fit& fit) {
  Json columns = Json::array();
  for (const auto& [centre, radius] : fit.columns) columns.push_back({centre, radius});
  return {{"logistic", fit.is_logistic},
          {"ridge", fit.ridge},
          {"standard_errors", fit.standard_errors},
          {"rows", fit.rows},
          {"columns", columns},
          {"rung", fit.rung},
          {"only_rows", fit.has_only_rows}};
}

Fit fit_in(const Json& json, const Finish& finish) {
  Fit fit{.is_logistic = json.at("logistic"),
          .ridge = json.at("ridge"),
          .standard_errors = json.at("standard_errors"),
          .rows = count_in(json.at("rows"), kMaxRows),
          .rung = count_in(json.at("rung"), kClearRung - 1),
          .has_only_rows = json.at("only_rows")};
  for (const Json& column : list_in(json.at("columns"))) {
    const auto [centre, radius] = fit.columns.emplace_back(Fit::Scaling{column.at(0), column.at(1)});
    require_sound(std::abs(centre) <= kLargestReal && radius <= kLargestReal &&
                  radius * kLargestReal * kLargestReal >= 1);
  }
  require_sound(fit.ridge >= 0 && fit.ridge <= kLargestReal && fit.rows > 0 && fit.weights() > 1 &&
                finish.cells.size() == fit.cells(finish.round) &&
                finish.names.size() == fit.weights() * (fit.standard_errors ? 2 : 1) &&
                finish.rounds == (fit.is_logistic ? kMaxFitRounds : 1));
  return fit;
}

}  // namespace

Finish finish_of_cells(const Json& json) {
  Finish finish{.is_summary = true,
                .names = json.at("names"),
                .round = count_in(json.at("round"), kMaxFitRounds),
                .rounds = count_in(json.at("rounds"), kMaxFitRounds)};
  for (const Json& cell : list_in(json.at("cells")))
    require_sound(
        finish.cells.emplace_back(Cell{cell.at(0), ratio_in(cell.at(1)), ratio_in(cell.at(2)), cell.at(3)})
            .radius > 0);
  require_sound(!finish.cells.empty() && !finish.names.empty() && finish.names.size() <= kMaxColumns &&
                finish.round < finish.rounds);
  if (!json.at("precision").is_null()) finish.precision = count_in(json["precision"], kMostPrecision);
  if (json.contains("fit"))
    finish.fit = fit_in(json["fit"], finish);
  else
    finish.formula = formula_in(json, finish);
  return finish;
}

Json json_of_cells(const Finish& finish) {
  Json json{{"names", finish.names},
            {"round", finish.round},
            {"rounds", finish.rounds},
            {"precision", finish.precision ? Json(*finish.precision) : Json()}};
  for (const Cell& cell : finish.cells)
    json["cells"].push_back({cell.text, cell.centre.get_str(), cell.radius.get_str(), cell.is_whole});
  if (finish.fit) json["fit"] = json_of(*finish.fit);
  if (finish.formula) add_formula(json, *finish.formula);
  return json;
}

}  // namespace hetool::language::finish_json
