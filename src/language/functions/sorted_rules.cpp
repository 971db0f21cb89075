#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "language/functions/sorted_functions.h"
#include "language/graph/cases.h"

/// How the operators and functions of table.cpp act on values that are not plain.
namespace hetool::language {
namespace {

/// The call on other operands, as if those were plain.
Value on_bare(const Call& call, std::vector<Value> operands, std::optional<NodeId> condition = {}) {
  for (Value& operand : operands) operand = bare(std::move(operand));
  return apply_plain({call.graph, condition.value_or(call.condition), call.signs, std::move(operands),
                      call.modulus, call.is_named});
}

Value sorted_as(Value result, const Value& model) {
  if (model.sort == Sort::integer || model.sort == Sort::missing) return result;
  result.sort = model.sort;
  result.scale = model.scale;
  result.type.reset();
  return result;
}

std::vector<Value> unified(const Call& call) {
  std::vector<Value> operands = call.operands;
  Sorts(call.graph).unify(operands, call.signs[0]);
  return operands;
}

/// Decimals become fractions, and dates and texts are refused.
Value on_fractions(const Call& call) {
  std::vector<Value> operands;
  for (const Value& operand : call.operands)
    if (operands.emplace_back(Sorts(call.graph).as_fraction(operand)).sort != Sort::missing && !operand.real)
      call.exact.require(operands.back(), call.signs[0], {true, true, true});
  return on_bare(call, operands);
}

Value on_integers(const Call& call) {
  for (const Value& operand : call.operands)
    if (operand.sort != Sort::integer) call.exact.require(operand, call.signs[0], {});
  return on_bare(call, call.operands);
}

Value add_sorted(const Call& call) {
  // A date in quotes can only be taken from another, or that from it.
  if (call.operands.size() == 2 && std::ranges::count(call.operands, Sort::date, &Value::sort) == 1 &&
      call.signs[0] == "-" && std::ranges::any_of(call.operands, [](const Value& operand) {
        return operand.is_word() || operand.sort == Sort::text;
      }))
    return on_bare(call, unified(call));
  int dates = 0;
  bool has_date = false;
  for (std::size_t index = 0; index < call.operands.size(); ++index) {
    const bool is_taken_off =
        (index > 0 || call.operands.size() == 1) && call.signs[index > 0 ? index - 1 : 0] == "-";
    if (call[index].sort == Sort::text) call.exact.require(call[index], call.signs[0], {});
    if (call[index].sort == Sort::date) dates += is_taken_off ? -1 : 1;
    has_date = has_date || call[index].sort == Sort::date;
  }
  if (!has_date) {
    const std::vector<Value> operands = unified(call);
    return sorted_as(on_bare(call, operands), operands[0]);
  }
  for (const Value& operand : call.operands)
    if (operand.sort != Sort::date) call.exact.require(operand, "a sum with a date", {});
  if (dates != 0 && dates != 1)
    throw call.graph.error("dates cannot be added to each other", "subtract them, or add a number of days");
  return sorted_as(on_bare(call, call.operands), {.sort = dates == 1 ? Sort::date : Sort::integer});
}

Value multiply_sorted(const Call& call) {
  const Sorts sorts(call.graph);
  Call exact = call;
  const bool has_decimal = std::ranges::count(call.operands, Sort::decimal, &Value::sort) > 0;
  Value model{.sort = has_decimal ? Sort::decimal : Sort::integer};
  bool is_whole = std::ranges::count(call.signs, "/") == 0;
  for (Value& operand : exact.operands) {
    if (has_decimal) operand = sorts.exactly(operand);
    is_whole = is_whole && !operand.real && !operand.denominator && operand.sort != Sort::date &&
               operand.sort != Sort::text;
    if (has_decimal && is_whole) call.exact.require(bare(operand), "*", {});
    model.scale += operand.scale;
  }
  return is_whole ? sorted_as(on_bare(call, exact.operands), model) : on_fractions(exact);
}

Value power_sorted(const Call& call) {
  if (call.operands.size() != 2 || call[0].sort != Sort::decimal) return on_integers(call);
  call.exact.require(call[1], "an exponent", {});
  const Value result = on_bare(call, call.operands);
  const mpz_class scale = call.graph[call[1].node].whole_constant() * call[0].scale;
  if (scale > kMaxWorkingBits) throw call.graph.too_large(scale, kMaxWorkingBits);
  return sorted_as(result, {.sort = Sort::decimal, .scale = scale.get_ui()});
}

Value pick_sorted(const Call& call) {
  if (call.signs[0] == "abs" && call.operands.size() == 1 && call[0].sort != Sort::decimal)
    return on_integers(call);
  const std::vector<Value> operands = unified(call);
  return sorted_as(on_bare(call, operands), operands[0]);
}

/// The cells of an enumeration are read in any case, so a text that differs only in that would match none of
/// them.
void require_same_spelling(const Sorts& sorts, const std::vector<Value>& sides, const Cases& left,
                           const Cases& right) {
  const std::size_t literal = right.size() == 1 ? 1 : 0;
  const Cases& texts = literal == 1 ? right : left;
  const Cases& words = literal == 1 ? left : right;
  if (texts.size() != 1 || words.size() == 1 || words.contains(texts.begin()->first)) return;
  const std::string text = sorts.constant_at(sides[0], texts.begin()->first).bytes();
  for (const auto& entry : words)
    if (const std::string word = sorts.constant_at(sides[0], entry.first).bytes(); names_match(word, text))
      throw sorts.error_at(sides[literal],
                           fmt::format("'{}' is spelled '{}' in the list of words", text, word),
                           "spell it so");
}

/// Between two choices among constants, it needs none of their bits.
Value compare_sorted(const Call& call) {
  Graph& graph = call.graph;
  const std::vector<Value> sides = unified(call);
  const bool is_whole =
      !any_fraction(sides) && !sides[0].real && !sides[1].real && !sides[0].type && !sides[1].type;
  const std::optional<Cases> left = is_whole ? cases_of(graph, sides[0].node) : std::nullopt;
  const std::optional<Cases> right = left ? cases_of(graph, sides[1].node) : std::nullopt;
  if (!left || !right) return on_bare(call, sides);
  if (sides[0].sort == Sort::text) require_same_spelling(Sorts(graph), sides, *left, *right);
  const std::string& sign = call.signs[0];
  std::vector<Term> matches;
  for (const auto& [value, condition] : *left) {
    std::vector<Term> partners;
    graph.take_steps(right->size());
    for (const auto& [other, its_condition] : *right)
      if (value == other ? sign != "!=" && sign.ends_with('=')
                         : sign == "!=" || sign[0] == (value < other ? '<' : '>'))
        partners.push_back({its_condition});
    matches.push_back({graph.product({{condition}, {any_of_exclusive(graph, partners)}})});
  }
  return {.node = any_of_exclusive(graph, matches), .type = ColumnType{}};
}

/// Logic of three values: a missing operand counts only if the others leave the answer open.
Value logic_sorted(const Call& call) {
  Graph& graph = call.graph;
  const bool is_or = call.signs[0] == "||";
  std::vector<Term> trues;
  std::vector<Term> falses;
  for (const Value& operand : call.operands) {
    const NodeId is_true = Sorts(graph).truth(operand, call.signs[0]);
    const NodeId is_false = any_of_exclusive(graph, {{Sorts(graph).present(operand)}, {is_true, -1}});
    trues.push_back({is_or ? graph.opposite(is_true) : is_true});
    falses.push_back({is_or ? is_false : graph.opposite(is_false)});
  }
  NodeId is_true = is_or ? graph.opposite(graph.product(trues)) : graph.product(trues);
  NodeId is_false = is_or ? graph.product(falses) : graph.opposite(graph.product(falses));
  if (call.signs[0] == "!") std::swap(is_true, is_false);
  return {.node = is_true,
          .type = ColumnType{},
          .present = any_of_exclusive(graph, {{is_true}, {is_false}}),
          .is_zero_if_missing = true};
}

Value conditional_sorted(const Call& call) {
  const Sorts sorts(call.graph);
  const NodeId holds = sorts.truth(call[0], "a condition");
  std::vector<Value> arms{call[1], call[2]};
  sorts.unify(arms, "?:");
  Value result = sorted_as(on_bare(call, {{holds}, arms[0], arms[1]}), arms[0]);
  if (arms[0].present || arms[1].present)
    result.present = call.graph.select(holds, sorts.present(arms[0]), sorts.present(arms[1]));
  return result;
}

/// They leave out the rows whose value is missing.
Value aggregate_sorted(const Call& call) {
  if (call.operands.size() != 1) return on_bare(call, call.operands);
  const Sorts sorts(call.graph);
  const bool is_sum = call.signs[0] == "sum";
  if (call[0].sort != Sort::decimal) call.exact.require(call[0], call.signs[0], {.fraction = true});
  const Value result = on_bare(call, {is_sum ? call[0] : sorts.as_fraction(call[0])},
                               call.graph.product({{call.condition}, {sorts.present(call[0])}}));
  return is_sum ? sorted_as(result, call[0]) : result;
}

struct SortedRule {
  std::string_view name;
  Value (*rule)(const Call&);
  /// The result is missing where any operand is.
  bool is_strict = true;
};

// clang-format off
constexpr auto kSortedRules = std::to_array<SortedRule>({
    {"+", add_sorted}, {"-", add_sorted}, {"*", multiply_sorted}, {"/", multiply_sorted}, {"pow", power_sorted},
    {"min", pick_sorted}, {"max", pick_sorted}, {"abs", pick_sorted},
    {"==", compare_sorted}, {"!=", compare_sorted}, {"<", compare_sorted}, {"<=", compare_sorted},
    {">", compare_sorted}, {">=", compare_sorted},
    {"inv", on_fractions}, {"exp", on_fractions}, {"log", on_fractions}, {"sqrt", on_fractions},
    {"sigmoid", on_fractions}, {"tanh", on_fractions}, {"sin", on_fractions}, {"cos", on_fractions},
    {"&&", logic_sorted, false}, {"||", logic_sorted, false}, {"!", logic_sorted, false},
    {"?:", conditional_sorted, false},
    {"sum", aggregate_sorted, false}, {"mean", aggregate_sorted, false}, {"var", aggregate_sorted, false}});
// clang-format on

}  // namespace

Value apply(const Call& call) {
  const SortedFunction* function = find_sorted_function(call);
  if (function == nullptr && std::ranges::all_of(call.operands, &Value::is_plain)) return apply_plain(call);
  const auto* known = std::ranges::find(kSortedRules, call.signs[0], &SortedRule::name);
  const SortedRule rule = function != nullptr
                              ? SortedRule{function->name, function->rule, function->is_strict}
                          : known != kSortedRules.end() ? *known
                                                        : SortedRule{"", on_integers};
  std::vector<Term> present;
  for (const Value& operand : call.operands)
    if (operand.present && rule.is_strict) present.push_back({*operand.present});
  // What is always missing has no sort, so it goes with anything.
  if (rule.is_strict && std::ranges::count(call.operands, Sort::missing, &Value::sort) > 0)
    return Sorts(call.graph).constant({});
  Value result = rule.rule(call);
  if (!present.empty()) {
    present.push_back({Sorts(call.graph).present(result)});
    result.present = call.graph.product(present);
    result.is_zero_if_missing = false;
  }
  if (result.present == call.graph.one()) result.present.reset();
  if (result.real && result.present)
    throw call.graph.error("this is a real number, which cannot be missing",
                           "give the missing values one with coalesce(x, 0)");
  return result.present && call.graph[*result.present].range.highest == 0 ? Sorts(call.graph).constant({})
                                                                          : result;
}

}  // namespace hetool::language
