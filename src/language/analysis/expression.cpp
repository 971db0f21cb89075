#include "language/analysis/expression.h"

#include <fmt/format.h>

#include <algorithm>

#include "language/analysis/real_operators.h"

namespace hetool::program {
namespace {

using ExpressionKind = Expression::Kind;

class Evaluation {
 public:
  Evaluation(Graph& graph, real::Graph& reals, Names& names, NodeId condition, Word modulus)
      : graph_(graph),
        names_(names),
        operators_(graph),
        aggregates_(graph, condition),
        reals_(graph, reals, condition),
        modulus_(modulus) {}

  Value evaluate(const Expression& expression) {
    const std::vector<Value> operands = operands_of(expression);
    graph_.move_to(expression.offset);
    const std::optional<Value> real = apply_to_reals(expression, operands);
    Value value = real ? *real : apply(expression, operands);
    value.place = expression.offset;
    graph_.take_steps(steps_for(value));
    if (is_aggregate(expression))
      value.scope = Value::Scope::summary;
    else
      for (const Value& operand : operands) value.scope = std::max(value.scope, operand.scope);
    return value;
  }

 private:
  /// Each value has its own copy of its type's words.
  static std::size_t steps_for(const Value& value) {
    std::size_t steps = 1;
    if (value.type)
      for (const std::string& word : value.type->words) steps += 1 + word.size() / kBytesInStep;
    return steps;
  }

  static bool is_aggregate(const Expression& expression) {
    const std::string& name = expression.name;
    return expression.kind == ExpressionKind::call &&
           (name == "sum" || name == "mean" || name == "var" || name == "count");
  }

  std::vector<Value> operands_of(const Expression& expression) {
    const std::vector<Expression>& parts = expression.operands;
    std::vector<Value> values(parts.size());
    if (expression.kind != ExpressionKind::chain ||
        (expression.operators[0] != "==" && expression.operators[0] != "!=")) {
      std::ranges::transform(parts, values.begin(),
                             [this](const Expression& part) { return evaluate(part); });
      return values;
    }
    // Beside an enumeration, one of its words needs no quotes.
    const auto is_unknown = [this](const Expression& part) {
      return part.kind == ExpressionKind::name && !names_.defines(part.name);
    };
    const std::size_t second = is_unknown(parts[1]) || !is_unknown(parts[0]) ? 1 : 0;
    const Value& first = values[1 - second] = evaluate(parts[1 - second]);
    if (is_unknown(parts[second]) && first.type && first.type->find_word(parts[second].name))
      values[second] = word(parts[second]);
    else
      values[second] = evaluate(parts[second]);
    return values;
  }

  Value word(const Expression& literal) {
    try {
      return {.node = graph_.constant(0),
              .type = ColumnType::enumeration({literal.name}),
              .place = literal.offset};
    } catch (const Error& error) {
      throw graph_.error(error.what(), error.hint());
    }
  }

  /// Nothing if the result is no real. The operators on integers then refuse any real among the operands.
  std::optional<Value> apply_to_reals(const Expression& expression, const std::vector<Value>& operands) try {
    if (expression.kind == ExpressionKind::decimal) return reals_.constant(expression.decimal.exact_value());
    const std::vector<std::string>& signs = expression.operators;
    const std::optional<real::Function> function =
        expression.kind == ExpressionKind::call ? real::find_function(expression.name) : std::nullopt;
    if (function) return reals_.function(*function, only(expression.name, operands));
    if (std::ranges::none_of(operands, [](const Value& operand) { return operand.real.has_value(); }) &&
        std::ranges::count(signs, "/") == 0)
      return std::nullopt;

    if (expression.kind == ExpressionKind::conditional)
      return reals_.conditional(operands[0], operands[1], operands[2]);
    if (expression.kind != ExpressionKind::call) {
      if (signs[0] == "*" || signs[0] == "/") return reals_.multiply(signs, operands);
      if (signs[0] != "+" && signs[0] != "-") return std::nullopt;
      return reals_.add(signs, expression.kind == ExpressionKind::chain
                                   ? operands
                                   : std::vector{reals_.constant(0), operands[0]});
    }
    const std::string& name = expression.name;
    if (name == "sum") return reals_.sum(only(name, operands));
    if (name == "mean") return reals_.mean(only(name, operands));
    if (name == "var") return reals_.variance(only(name, operands));
    if (name == "pow" && operands.size() == 2) return reals_.power(operands[0], operands[1]);
    return std::nullopt;
  } catch (const real::Unplaced& error) {
    throw graph_.error(error.what(), error.hint());
  }

  [[nodiscard]] const Value& only(const std::string& name, const std::vector<Value>& operands) const {
    if (operands.size() == 1) return operands[0];
    throw graph_.error(fmt::format("{} takes one argument, found {}", name, operands.size()),
                       fmt::format("write {}(x)", name));
  }

  Value apply(const Expression& expression, const std::vector<Value>& operands) {
    switch (expression.kind) {
      case ExpressionKind::number:
        return {graph_.constant(expression.number)};
      case ExpressionKind::name:
        return names_.look_up(expression);
      case ExpressionKind::word:
        return word(expression);
      case ExpressionKind::unary:
        return operators_.unary(expression.operators[0], operands[0]);
      case ExpressionKind::chain:
        return operators_.chain(expression.operators, operands);
      case ExpressionKind::conditional:
        return operators_.conditional(operands[0], operands[1], operands[2]);
      default:
        return call(expression.name, operands);
    }
  }

  Value call(const std::string& name, const std::vector<Value>& operands) {
    if (name == "sum") return aggregates_.sum(only(name, operands));
    if (name == "mean") return aggregates_.mean(only(name, operands));
    if (name == "var") return aggregates_.variance(only(name, operands));
    if (name == "abs") return operators_.absolute(only(name, operands));
    if (name == "count") {
      if (operands.empty()) return aggregates_.count();
      throw graph_.error("count takes no argument",
                         "sum(age >= 65) counts the rows for which a condition holds");
    }
    if (name == "pow") {
      if (operands.size() == 2) return operators_.power(operands[0], operands[1]);
      throw graph_.error(fmt::format("pow takes two arguments, found {}", operands.size()),
                         "write pow(x, K)");
    }
    if (name == "min" || name == "max") {
      if (operands.size() >= 2) return operators_.extreme(name == "max", operands);
      throw graph_.error(name + " takes two or more values of one row",
                         "over all rows there are sum, mean, var and count");
    }
    const ColumnType type = cast_type(name);
    return operators_.cast(type, only(name, operands));
  }

  [[nodiscard]] ColumnType cast_type(const std::string& name) const {
    try {
      if (ColumnType type = ColumnType::parse(name, modulus_); !type.is_fraction()) return type;
    } catch (const Error& error) {
      if (name == "mod") throw graph_.error(error.what(), error.hint());
    }
    throw graph_.error(fmt::format("there is no function \"{}\"", name),
                       "there are min, max, abs, pow, inv, exp, log, sqrt, sigmoid, tanh, sum, mean, var, "
                       "count, and casts such as u16(x)");
  }

  Graph& graph_;
  Names& names_;
  Operators operators_;
  Aggregates aggregates_;
  RealOperators reals_;
  Word modulus_;
};

}  // namespace

Value evaluate(const Expression& expression, Graph& graph, real::Graph& reals, Names& names, NodeId condition,
               Word modulus) {
  return Evaluation(graph, reals, names, condition, modulus).evaluate(expression);
}

}  // namespace hetool::program
