#include <algorithm>

#include "base/error.h"
#include "language/query/json_checks.h"
#include "table/numbers/range.h"

namespace hetool::language {
namespace {

using finish_json::count_in;
using finish_json::Json;
using finish_json::list_in;
using finish_json::ratio_in;
using finish_json::require_sound;

Json json_of(const Constant& constant) { return {constant.sort, constant.scale, constant.value.get_str()}; }

Json json_of(const Expression& expression) {
  if (expression.kind == Expression::Kind::constant) return {"constant", json_of(expression.constant)};
  if (expression.kind == Expression::Kind::aggregate) return {"opened", expression.aggregate};
  if (expression.kind == Expression::Kind::name) return {"key", std::stoul(expression.name)};
  Json list = Json::array({expression.operators.at(0)});
  for (const Expression& operand : expression.operands) list.push_back(json_of(operand));
  return list;
}

template <typename Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

Constant constant_in(const Json& json) {
  Constant constant{static_cast<Sort>(count_in(json.at(0), static_cast<std::size_t>(Sort::missing))),
                    count_in(json.at(1), kMaxTextBytes), ratio_in(json.at(2))};
  const mpz_class& whole = constant.value.get_num();
  require_sound((constant.sort == Sort::ratio || constant.value.get_den() == 1) &&
                (constant.sort == Sort::decimal || constant.sort == Sort::text || constant.scale == 0) &&
                (constant.sort != Sort::text || (whole >= 0 && bit_length(whole) <= 8 * constant.scale)));
  return constant;
}

std::vector<Constant> constants_in(const Json& json) {
  std::vector<Constant> constants;
  for (const Json& item : list_in(json)) constants.push_back(constant_in(item));
  return constants;
}

Expression expression_in(const Json& json, const Finish& finish, std::size_t nesting) {
  const auto& name = json.at(0).get_ref<const std::string&>();
  require_sound(nesting <= 4 * kMaxNesting && json.size() > 1);
  if (name == "constant") return {.kind = Expression::Kind::constant, .constant = constant_in(json[1])};
  if (name == "opened" || name == "key") {
    const std::size_t index = count_in(json[1], kMaxCells);
    require_sound(index < (name == "key" ? finish.keys.size() : finish.opens.size()));
    return {.kind = name == "key" ? Expression::Kind::name : Expression::Kind::aggregate,
            .name = std::to_string(index),
            .aggregate = index};
  }
  Expression operation{.kind = Expression::Kind::chain};
  for (std::size_t index = 1; index < json.size(); ++index)
    operation.operands.push_back(expression_in(json[index], finish, nesting + 1));
  operation.operators.assign(std::max<std::size_t>(1, operation.operands.size() - 1), name);
  return operation;
}

Opened opened_in(const Json& json, const Finish& finish) {
  Opened opened{
      static_cast<Opened::Kind>(count_in(json.at("kind"), static_cast<std::size_t>(Opened::Kind::distinct))),
      json.at("text"),
      ratio_in(json.at("share")),
      json.at("descending"),
      count_in(json.at("first_cell"), kMaxCells),
      count_in(json.at("width"), kMaxCells),
      constant_in(json.at("unit")),
      constants_in(json.at("buckets")),
      ratio_in(json.at("lowest")).get_num(),
      count_in(json.at("found_bits"), kMaxIntegerBits),
      count_in(json.at("digit_bits"), 8)};
  const bool is_by_digits = opened.kind == Opened::Kind::rank && opened.buckets.empty();
  const std::size_t width = is_by_digits
                                ? (std::size_t{1} << opened.digit_bits) + (opened.found_bits > 0 ? 2 : 0)
                            : opened.kind <= Opened::Kind::sum ? 1
                                                               : opened.buckets.size();
  require_sound(
      finish.is_summary == (opened.kind != Opened::Kind::value) &&
      (opened.width == width || (opened.width == 0 && (!finish.is_summary || !finish.is_last_round()))) &&
      (finish.is_last_round() || is_by_digits || opened.width == 0));
  return opened;
}

Finish finish_in(const Json& json) {
  if (json.contains("cells")) return finish_json::finish_of_cells(json);
  Finish finish{.is_summary = json.at("summary"),
                .names = json.at("names"),
                .has_filter = json.at("filter"),
                .offset = count_in(json.at("offset"), kMaxRows),
                .round = count_in(json.at("round"), kMaxIntegerBits),
                .rounds = count_in(json.at("rounds"), kMaxIntegerBits),
                .rank_bits = count_in(json.at("rank_bits"), 64)};
  if (!json.at("limit").is_null()) finish.limit = count_in(json["limit"], kMaxRows);
  for (const Json& key : list_in(json.at("keys"))) {
    require_sound(!finish.keys.emplace_back(constants_in(key)).empty());
    require_sound(finish.groups() <= kMaxCells);
  }
  for (const Json& opened : list_in(json.at("opens"))) finish.opens.push_back(opened_in(opened, finish));
  for (const Json& column : list_in(json.at("columns")))
    finish.columns.push_back(expression_in(column, finish, 0));
  const std::size_t columns = finish.is_summary ? finish.columns.size() : finish.opens.size();
  require_sound(!finish.names.empty() && finish.names.size() + (finish.has_filter ? 1 : 0) <= columns &&
                columns <= kMaxColumns && finish.round < finish.rounds && finish.rank_bits > 0 &&
                (finish.is_summary || finish.rounds == 1));
  for (const Json& key : list_in(json.at("order")))
    finish.order.push_back({count_in(key.at(0), columns - 1), key.at(1), key.at(2)});
  return finish;
}

}  // namespace

std::string Finish::to_json() const {
  const auto text_of = [](const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  if (!cells.empty()) return text_of(finish_json::json_of_cells(*this));
  Json json{{"summary", is_summary},
            {"keys", json_of(keys)},
            {"columns", json_of(columns)},
            {"names", names},
            {"filter", has_filter},
            {"offset", offset},
            {"limit", limit ? Json(*limit) : Json()},
            {"round", round},
            {"rounds", rounds},
            {"rank_bits", rank_bits},
            {"opens", Json::array()},
            {"order", Json::array()}};
  for (const Opened& opened : opens)
    json["opens"].push_back({{"kind", opened.kind},
                             {"text", opened.text},
                             {"share", opened.share.get_str()},
                             {"descending", opened.descending},
                             {"first_cell", opened.first_cell},
                             {"width", opened.width},
                             {"unit", json_of(opened.unit)},
                             {"buckets", json_of(opened.buckets)},
                             {"lowest", opened.lowest.get_str()},
                             {"found_bits", opened.found_bits},
                             {"digit_bits", opened.digit_bits}});
  for (const Ordering& key : order) json["order"].push_back({key.column, key.descending, key.missing_first});
  return text_of(json);
}

Finish Finish::from_json(const std::string& text, const std::string& origin) {
  const Error damaged(ExitCode::bad_input,
                      origin + ": is damaged: its finishing step is none that a query has",
                      "compute it again");
  try {
    return finish_in(Json::parse(text));
  } catch (const Json::exception&) {
    throw Error(damaged);
  } catch (const std::invalid_argument&) {
    throw Error(damaged);
  }
}

}  // namespace hetool::language
