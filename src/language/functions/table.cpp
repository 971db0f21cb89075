#include "language/functions/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

namespace hetool::language {
namespace {

using Rule = Value (*)(const Call&);

struct Arity {
  std::size_t least = 0;
  std::size_t most = std::numeric_limits<std::size_t>::max();
  const char* phrase = "";
  /// `{}` stands for the name.
  const char* hint = "";
};

constexpr Arity kOne{1, 1, "one argument", "write {}(x)"};
constexpr Arity kSeveral{.least = 2,
                         .phrase = "two or more values of one row",
                         .hint = "over all rows there are sum, mean, var and count"};

struct Function {
  std::string_view name;
  Arity arity;
  /// The rule where no operand is a real, and the rule where one is. If one is missing, the other serves: a
  /// rule for exact values refuses a real by itself, unless it is an aggregate's, which takes both.
  Rule on_exact = nullptr;
  Rule on_reals = nullptr;
  bool is_aggregate = false;
};

template <RealFunction Which>
Value real_function(const Call& call) {
  return call.reals.function(Which, call[0]);
}

/// A sign before one operand is a sum that starts with 0.
std::vector<Value> addends(const Call& call, const Value& zero) {
  return call.operands.size() == 1 ? std::vector{zero, call[0]} : call.operands;
}

Value add(const Call& call) { return call.exact.add(call.signs, addends(call, {call.graph.constant(0)})); }
Value add_reals(const Call& call) {
  return call.reals.add(call.signs, addends(call, call.reals.constant(0)));
}
Value multiply_reals(const Call& call) { return call.reals.multiply(call.signs, call.operands); }
Value compare(const Call& call) { return call.exact.compare(call.signs[0], call[0], call[1]); }

/// A literal such as 64.5 is exact, and so can be compared with an integer.
Value compare_reals(const Call& call) {
  Call exact = call;
  for (Value& side : exact.operands) {
    if (!side.real) continue;
    const Node& node = call.graph[side.node];
    if (side.scope == Value::Scope::constant && node.is_constant()) {
      side = {.node = call.graph.constant(node.constant.get_num()),
              .denominator = call.graph.constant(node.constant.get_den()),
              .place = side.place};
      continue;
    }
    throw call.graph.query().error_at(
        side.place, fmt::format("{} cannot take a real number, which is approximate", call.signs[0]),
        side.scope == Value::Scope::summary ? "make it an output, and compare it once it is decrypted"
                                            : "give the column an exact type such as decimal[0.00,999.99], "
                                              "which can be compared; for a bound, there are min and max");
  }
  return compare(exact);
}

Value logical(const Call& call) { return call.exact.logical(call.signs[0], call.operands); }
Value bitwise(const Call& call) { return call.exact.bitwise(call.signs[0], call.operands); }

Value shift(const Call& call) {
  Value value = call[0];
  for (std::size_t i = 0; i < call.signs.size(); ++i)
    value = call.exact.shift(call.signs[i], value, call[i + 1]);
  return value;
}

// clang-format off
constexpr auto kFunctions = std::to_array<Function>({
    {"min", kSeveral, [](const Call& call) { return call.exact.extreme(false, call.operands); },
     [](const Call& call) { return call.reals.extreme(false, call.operands); }},
    {"max", kSeveral, [](const Call& call) { return call.exact.extreme(true, call.operands); },
     [](const Call& call) { return call.reals.extreme(true, call.operands); }},
    {"abs", kOne, [](const Call& call) { return call.exact.absolute(call[0]); },
     [](const Call& call) { return call.reals.absolute(call[0]); }},
    {"pow", {2, 2, "two arguments", "write pow(x, K)"},
     [](const Call& call) { return call.exact.power(call[0], call[1]); },
     [](const Call& call) { return call.reals.power(call[0], call[1]); }},
    {"inv", kOne, nullptr, real_function<RealFunction::inv>},
    {"exp", kOne, nullptr, real_function<RealFunction::exp>},
    {"log", kOne, nullptr, real_function<RealFunction::log>},
    {"sqrt", kOne, nullptr, real_function<RealFunction::sqrt>},
    {"sigmoid", kOne, nullptr, real_function<RealFunction::sigmoid>},
    {"tanh", kOne, nullptr, real_function<RealFunction::tanh>},
    {"sin", kOne, nullptr, real_function<RealFunction::sin>},
    {"cos", kOne, nullptr, real_function<RealFunction::cos>},
    {"sum", kOne, sum_of, nullptr, true},
    {"mean", kOne, mean_of, nullptr, true},
    {"var", kOne, variance_of, nullptr, true},
    {"count", {0, 0, "no argument", "sum(age >= 65) counts the rows for which a condition holds"},
     [](const Call& call) { return Value{call.count()}; }, nullptr, true},
    {"+", {}, add, add_reals}, {"-", {}, add, add_reals},
    {"*", {}, [](const Call& call) { return call.exact.multiply(call.operands); }, multiply_reals},
    {"/", {}, nullptr, multiply_reals},
    {"==", {}, compare, compare_reals}, {"!=", {}, compare, compare_reals}, {"<", {}, compare, compare_reals},
    {"<=", {}, compare, compare_reals}, {">", {}, compare, compare_reals}, {">=", {}, compare, compare_reals},
    {"&&", {}, logical}, {"||", {}, logical},
    {"&", {}, bitwise}, {"|", {}, bitwise}, {"^", {}, bitwise}, {"<<", {}, shift}, {">>", {}, shift},
    {"!", {}, [](const Call& call) { return call.exact.negation(call[0]); }},
    {"~", {}, [](const Call& call) { return call.exact.complement(call[0]); }},
    {"?:", {}, [](const Call& call) { return call.exact.conditional(call[0], call[1], call[2]); },
     [](const Call& call) { return call.reals.conditional(call[0], call[1], call[2]); }}});
// clang-format on

const Function* find_function(std::string_view name) {
  const auto* found = std::ranges::find(kFunctions, name, &Function::name);
  return found == kFunctions.end() ? nullptr : found;
}

void check_count(const Call& call, const Arity& arity) {
  if (call.operands.size() < arity.least || call.operands.size() > arity.most)
    throw call.graph.error(
        fmt::format("{} takes {}, found {}", call.signs[0], arity.phrase, call.operands.size()),
        fmt::format(fmt::runtime(arity.hint), call.signs[0]));
}

ColumnType cast_type(const Call& call) {
  const std::string& name = call.signs[0];
  try {
    if (ColumnType type = ColumnType::parse(name, call.modulus);
        !type.is_fraction() && !type.is_real() && type.words.empty())
      return type;
  } catch (const Error& error) {
    if (name == "mod") throw call.graph.error(error.what(), error.hint());
  }
  std::string names;
  for (const Function& function : kFunctions)
    if (*function.arity.phrase != '\0') names += fmt::format("{}, ", function.name);
  throw call.graph.error(fmt::format("there is no function \"{}\"", name),
                         fmt::format("there are {}and casts such as u16(x)", names));
}

}  // namespace

bool is_aggregate(std::string_view name) {
  const Function* function = find_function(name);
  return function != nullptr && function->is_aggregate;
}

Value apply_plain(const Call& call) {
  const Function* function = find_function(call.signs[0]);
  if (function == nullptr || (call.is_named && *function->arity.phrase == '\0')) {
    const ColumnType type = cast_type(call);
    check_count(call, kOne);
    return call.exact.cast(type, call[0]);
  }
  check_count(call, function->arity);
  // One sign that only reals have makes a whole chain real.
  const bool is_real =
      std::ranges::any_of(call.operands, [](const Value& operand) { return operand.real.has_value(); }) ||
      std::ranges::any_of(call.signs,
                          [](const std::string& sign) { return find_function(sign)->on_exact == nullptr; });
  return (is_real && function->on_reals != nullptr ? function->on_reals : function->on_exact)(call);
}

}  // namespace hetool::language
