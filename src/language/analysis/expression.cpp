#include "language/analysis/expression.h"

#include <algorithm>

#include "language/functions/real_operators.h"
#include "language/functions/table.h"

namespace hetool::language {

using ExpressionKind = Expression::Kind;

Value ExpressionEvaluator::evaluate(const Expression& expression) const {
  if (expression.kind == ExpressionKind::conditional) return choice(expression);
  if (expression.kind == ExpressionKind::call || !expression.operands.empty())
    return applied(expression, operands_of(expression));
  graph->move_to(expression.offset);
  return placed(leaf(expression), expression);
}

Value ExpressionEvaluator::applied(const Expression& expression, std::vector<Value> operands) const {
  const bool is_named = expression.kind == ExpressionKind::call;
  const Call call{
      graph,
      condition,
      expression.operators.empty() ? std::vector{is_named ? expression.name : "?:"} : expression.operators,
      std::move(operands),
      modulus,
      is_named};
  graph->move_to(expression.offset);
  Value value = apply(call);
  for (const Value& operand : call.operands) value.scope = std::max(value.scope, operand.scope);
  return placed(std::move(value), expression);
}

Value ExpressionEvaluator::placed(Value value, const Expression& expression) const {
  // Each value has its own copy of its type's words.
  std::size_t steps = 1;
  if (value.type)
    for (const std::string& word : value.type->words) steps += 1 + word.size() / kBytesInStep;
  graph->take_steps(steps);
  value.place = expression.offset;
  return value;
}

std::vector<Value> ExpressionEvaluator::operands_of(const Expression& expression) const {
  const std::vector<Expression>& parts = expression.operands;
  std::vector<Value> values(parts.size());
  if (expression.kind != ExpressionKind::chain ||
      (expression.operators[0] != "==" && expression.operators[0] != "!=")) {
    std::ranges::transform(parts, values.begin(), [this](const Expression& part) { return evaluate(part); });
    return values;
  }
  // Beside an enumeration, one of its words needs no quotes.
  const auto is_unknown = [this](const Expression& part) {
    return part.kind == ExpressionKind::name && !names->defines(part.name);
  };
  const std::size_t second = is_unknown(parts[1]) || !is_unknown(parts[0]) ? 1 : 0;
  const Value& first = values[1 - second] = evaluate(parts[1 - second]);
  const bool is_word = is_unknown(parts[second]) && first.type && first.type->find_word(parts[second].name);
  values[second] = is_word ? word(parts[second]) : evaluate(parts[second]);
  return values;
}

/// The types of a chain are those of its `?:` one at a time, from the last. Its nodes may be others.
Value ExpressionEvaluator::choice(const Expression& expression) const {
  std::vector<const Expression*> links;
  Call chain{.graph = graph, .condition = condition};
  const Expression* rest = &expression;
  for (; rest->kind == ExpressionKind::conditional; rest = &rest->operands[2]) {
    links.push_back(rest);
    for (const std::size_t part : {0, 1}) chain.operands.push_back(evaluate(rest->operands[part]));
  }
  Value nested = chain.operands.emplace_back(evaluate(*rest));
  for (std::size_t link = links.size(); link-- > 0;)
    nested = applied(*links[link], {chain.operands[2 * link], chain.operands[2 * link + 1], nested});
  return flatten_choices(chain, std::move(nested));
}

Value ExpressionEvaluator::leaf(const Expression& expression) const {
  if (expression.kind == ExpressionKind::number) return {graph->constant(expression.number)};
  if (expression.kind == ExpressionKind::decimal)
    return RealOperators(*graph, condition).constant(expression.decimal.exact_value());
  return expression.kind == ExpressionKind::word ? word(expression) : names->look_up(expression);
}

Value ExpressionEvaluator::word(const Expression& literal) const try {
  return {
      .node = graph->constant(0), .type = ColumnType::enumeration({literal.name}), .place = literal.offset};
} catch (const Error& error) {
  throw graph->error(error.what(), error.hint());
}

}  // namespace hetool::language
