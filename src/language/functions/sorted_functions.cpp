#include "language/functions/sorted_functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "language/graph/cases.h"
#include "language/graph/quotients.h"
#include "table/dates.h"

namespace hetool::language {
namespace {

constexpr std::size_t kAnyCount = ~std::size_t{0};
constexpr std::size_t kRootBits = 128;

Value is_missing(const Call& call) {
  return {.node = call.graph.opposite(Sorts(call.graph).present(call[0])), .type = ColumnType{}};
}

/// The conditions exclude each other, and there is one arm more than those.
Value choose_arm(const Call& call, const std::vector<NodeId>& conditions, std::vector<Value> arms,
                 std::string_view user) {
  Graph& graph = call.graph;
  const Sorts sorts(graph);
  for (Value& arm : arms) {
    arm = sorts.as_text(sorts.exactly(arm));
    call.exact.require(bare(arm), user, {.fraction = true, .hex = true});
  }
  sorts.unify(arms, user);
  call.exact.share_denominator(arms);
  std::vector<NodeId> nodes;
  std::vector<NodeId> present;
  for (const Value& arm : arms) {
    nodes.push_back(arm.node);
    present.push_back(sorts.present(arm));
  }
  const auto select = [&](const std::vector<NodeId>& values) {
    return std::ranges::count(values, values[0]) == std::ssize(values)
               ? values[0]
               : graph.select_among(conditions, values);
  };
  const bool has_one_type = std::ranges::count(arms, arms[0].type, &Value::type) == std::ssize(arms);
  return {.node = select(nodes),
          .denominator = arms[0].denominator,
          .type = has_one_type ? arms[0].type : std::nullopt,
          .sort = arms[0].sort,
          .scale = arms[0].scale,
          .present = select(present)};
}

/// Pairs of a condition and a value, and then the value for when none holds.
Value first_case(const Call& call) {
  std::vector<NodeId> conditions;
  std::vector<Value> arms;
  for (std::size_t index = 0; index + 1 < call.operands.size(); index += 2) {
    conditions.push_back(Sorts(call.graph).truth(call[index], "WHEN"));
    arms.push_back(call[index + 1]);
  }
  arms.push_back(call.operands.back());
  return choose_arm(call, call.graph.first_of(conditions), arms, "CASE");
}

Value coalesce(const Call& call) {
  std::vector<NodeId> conditions;
  std::vector<Value> arms = call.operands;
  for (Value& arm : std::span(arms).first(arms.size() - 1)) {
    conditions.push_back(Sorts(call.graph).present(arm));
    if (arm.sort != Sort::missing) arm.present.reset();
  }
  return choose_arm(call, call.graph.first_of(conditions), arms, "coalesce");
}

/// A value, and then pairs of a constant and a result. No constant comes twice.
Value look_up_value(const Call& call) {
  std::vector<NodeId> conditions;
  std::vector<Value> arms;
  for (std::size_t index = 1; index + 1 < call.operands.size(); index += 2) {
    const Value matches = apply({call.graph, call.condition, {"=="}, {call[0], call[index]}});
    conditions.push_back(Sorts(call.graph).truth(matches, "a join"));
    arms.push_back(call[index + 1]);
  }
  arms.push_back(Sorts(call.graph).constant({}));
  return choose_arm(call, conditions, arms, "a join");
}

Value number_in(const Call& call, std::size_t index, std::string_view user) {
  Value value = Sorts(call.graph).as_fraction(call[index]);
  call.exact.require(value, user, {.fraction = true});
  return value;
}

/// Nothing if it is missing.
std::optional<mpq_class> known_number(const Call& call, std::size_t index, std::string_view what) {
  const std::optional<Constant> constant = Sorts(call.graph).folded(number_in(call, index, what));
  if (!constant)
    throw Sorts(call.graph)
        .error_at(call[index], fmt::format("under encryption {} has to be a constant", what),
                  "with aggregates it can be anything, since decrypt computes that");
  return constant->sort == Sort::missing ? std::nullopt : std::optional(constant->value);
}

/// The first operand times a constant, as an integer.
NodeId rounded(const Call& call, std::string_view user, const mpq_class& factor, Rounding rounding) {
  const Value operand = number_in(call, 0, user);
  return rounded_multiple(call.graph, operand.node, factor * Sorts(call.graph).constant_at(operand, 1).value,
                          rounding);
}

bool are_integers(const Call& call) {
  return std::ranges::all_of(
      call.operands, [](const Value& value) { return value.sort != Sort::decimal && !value.denominator; });
}

Value divide(const Call& call) {
  const Value dividend = number_in(call, 0, "/");
  const mpq_class divisor = known_number(call, 1, "a divisor").value_or(0);
  if (divisor == 0) return Sorts(call.graph).constant({});
  if (are_integers(call)) return {rounded(call, "/", 1 / divisor, Rounding::towards_zero)};
  return call.exact.multiply({bare(dividend), Sorts(call.graph).constant({Sort::ratio, 0, 1 / divisor})});
}

Value remainder_of(const Call& call) {
  const mpq_class divisor = known_number(call, 1, "a divisor").value_or(0);
  if (any_fraction(call.operands)) throw call.graph.error("% cannot take a quotient", "round it first");
  if (divisor == 0) return Sorts(call.graph).constant({});
  static_cast<void>(number_in(call, 0, "%"));
  const std::size_t scale = std::max(call[0].scale, call[1].scale);
  const NodeId digits =
      call.graph.linear({{call[0].node, scale_factor(Sort::decimal, scale - call[0].scale)}});
  return {.node = remainder_by(call.graph, digits, mpz_class(divisor * scale_factor(Sort::decimal, scale))),
          .sort = are_integers(call) ? Sort::integer : Sort::decimal,
          .scale = scale};
}

/// As in Python, the quotient is rounded down. A divisor of 0 gives a missing value.
template <NodeId Division::*Part>
Value divide_down(const Call& call) {
  Graph& graph = call.graph;
  for (const Value& operand : call.operands) call.exact.require(operand, call.signs[0], {});
  if (graph[call[1].node].range == Range{} && call[1].scope == Value::Scope::constant)
    throw Sorts(graph).error_at(call[1], "this divides by 0", "correct the divisor");
  return {.node = floor_division(graph, call[0].node, call[1].node).*Part,
          .present = graph.opposite(graph.equal(call[1].node, graph.constant(0)))};
}

Value round_to_places(const Call& call) {
  const std::optional<mpq_class> places =
      call.operands.size() > 1 ? known_number(call, 1, "the number of places") : 0;
  if (!places) return Sorts(call.graph).constant({});
  if (places->get_den() != 1 || abs(*places) > kMaxRangedDigits)
    throw call.graph.error(fmt::format("expected a whole number of places, up to {}", kMaxRangedDigits), "");
  const long count = places->get_num().get_si();
  const mpq_class factor = scale_factor(Sort::decimal, std::abs(count));
  const NodeId units = rounded(call, "round", count >= 0 ? factor : 1 / factor, Rounding::nearest);
  return {.node = call.graph.linear({{units, count >= 0 ? 1 : factor}}),
          .sort = Sort::decimal,
          .scale = static_cast<std::size_t>(std::max(count, 0L))};
}

Value to_integer(const Call& call) { return {round_to_places(call).node}; }

Value to_decimal(const Call& call) { return are_integers(call) ? round_to_places(call) : call[0]; }

Value floor_of(const Call& call) {
  return {.node = rounded(call, "floor", 1, Rounding::down), .sort = Sort::decimal};
}

Value root_of(const Call& call) {
  const mpq_class square = known_number(call, 0, "what is under a root").value_or(-1);
  if (square < 0) return Sorts(call.graph).constant({});
  const mpz_class root = sqrt(mpz_class(square.get_num() * square.get_den() << 2 * kRootBits));
  return Sorts(call.graph)
      .constant({Sort::ratio, 0, mpq_class(root) / mpz_class(square.get_den() << kRootBits)});
}

Value date_in(const Call& call, std::string_view user) {
  std::vector<Value> dates{call[0], {.node = call.graph.constant(0), .sort = Sort::date}};
  if (call[0].sort == Sort::integer && !call[0].is_word())
    throw Sorts(call.graph)
        .error_at(call[0], fmt::format("{} takes a date, found a number", user),
                  "give the column a type for dates");
  Sorts(call.graph).unify(dates, user);
  if (!Range{kFirstDay, kLastDay}.holds(call.graph[dates[0].node].range))
    throw call.graph.error("a date lies in the years 1 to 9999, and this may not", "narrow its range");
  return dates[0];
}

template <long (*Field)(long day), bool IsMonotone = false>
Value date_field(const Call& call) {
  const auto field = [](const mpz_class& day) { return mpz_class(Field(day.get_si())); };
  return {tabulate(call.graph, date_in(call, call.signs[0]).node, field, IsMonotone)};
}

long year_of(long day) { return int{calendar_date(day).year()}; }
long month_of(long day) { return unsigned{calendar_date(day).month()}; }
long quarter_of(long day) { return (month_of(day) + 2) / 3; }
long day_in_month(long day) { return unsigned{calendar_date(day).day()}; }
long day_in_year(long day) { return day + 1 - day_of(year_of(day), 1, 1).value(); }
long day_in_week(long day) {
  return std::chrono::weekday(std::chrono::sys_days(std::chrono::days(day))).c_encoding();
}

/// A day that the new month lacks becomes its last.
Value add_months(const Call& call) {
  const NodeId date = date_in(call, "an interval").node;
  const mpz_class months = known_number(call, 1, "an interval").value_or(0).get_num();
  const auto days_added = [&](const mpz_class& day) -> mpz_class {
    const mpz_class month = 12 * year_of(day.get_si()) + month_of(day.get_si()) - 1 + months;
    for (long last = day_in_month(day.get_si()); last > 0 && month.fits_slong_p(); --last)
      if (const std::optional<long> found = day_of(month.get_si() / 12, month.get_si() % 12 + 1, last))
        return *found - day;
    throw call.graph.error("a date lies in the years 1 to 9999, and this may not", "narrow its range");
  };
  return {.node = call.graph.linear({{date}, {tabulate(call.graph, date, days_added, false)}}),
          .sort = Sort::date};
}

// clang-format off
constexpr auto kSortedFunctions = std::to_array<SortedFunction>({
    {"missing", 1, 1, is_missing, false}, {"coalesce", 1, kAnyCount, coalesce, false},
    {"//", 2, 2, divide_down<&Division::quotient>}, {"%", 2, 2, divide_down<&Division::remainder>},
    {"year", 1, 1, date_field<year_of, true>}, {"quarter", 1, 1, date_field<quarter_of>},
    {"month", 1, 1, date_field<month_of>}, {"day", 1, 1, date_field<day_in_month>},
    {"dow", 1, 1, date_field<day_in_week>}, {"doy", 1, 1, date_field<day_in_year>},
    {"sql case", 3, kAnyCount, first_case, false}, {"sql join", 1, kAnyCount, look_up_value, false},
    {"sql /", 2, 2, divide}, {"sql %", 2, 2, remainder_of}, {"sql round", 1, 2, round_to_places},
    {"sql floor", 1, 1, floor_of}, {"sql sqrt", 1, 1, root_of}, {"sql months", 2, 2, add_months},
    {"sql integer", 1, 1, to_integer}, {"sql bigint", 1, 1, to_integer}, {"sql numeric", 1, 1, to_decimal},
    {"sql date", 1, 1, [](const Call& call) { return date_in(call, "a cast to date"); }}});
// clang-format on

}  // namespace

const SortedFunction* find_sorted_function(const Call& call) {
  const auto* function = std::ranges::find(kSortedFunctions, call.signs[0], &SortedFunction::name);
  if (function == kSortedFunctions.end()) return nullptr;
  if (const std::size_t count = call.operands.size();
      count < function->least_operands || count > function->most_operands)
    throw call.graph.error(fmt::format("{} cannot take {} arguments",
                                       function->name.substr(function->name.find(' ') + 1), count),
                           "see its page in the manual");
  return function;
}

}  // namespace hetool::language
