#include "language/analysis/expression.h"

#include <algorithm>

#include "base/utf8.h"
#include "language/functions/sorts.h"
#include "language/functions/table.h"

namespace hetool::language {
namespace {

using ExpressionKind = Expression::Kind;

/// A shorter chain is hardly deeper as it stands, and takes fewer products.
constexpr std::size_t kLeastFlattenedArms = 4;

/// The value of `c1 ? v1 : c2 ? v2 : ... : otherwise` at a small depth. `chain` has those operands in turn,
/// and `nested` is what they give one `?:` at a time.
Value flatten_choices(Graph& graph, const std::vector<Value>& chain, Value nested) {
  const std::size_t arms = chain.size() / 2;
  if (arms < kLeastFlattenedArms || graph[nested.node].is_constant() || any_fraction(chain) ||
      graph[nested.node].is_deferred || !std::ranges::all_of(chain, &Value::is_plain))
    return nested;

  const Operators exact(graph);
  std::vector<NodeId> conditions;
  std::vector<NodeId> values;
  for (std::size_t arm = 0; arm <= arms; ++arm) {
    if (arm < arms) conditions.push_back(exact.truth(chain[2 * arm], "a condition"));
    Value value = chain[std::min(2 * arm + 1, 2 * arms)];
    if (nested.real) value = RealOperators(graph).as_real(value);
    if (nested.type && !nested.type->words.empty()) exact.share_words(nested, value, false);
    values.push_back(value.node);
  }
  conditions = graph.first_of(conditions);
  if (!nested.real) {
    nested.node = graph.narrowed(graph.select_among(conditions, values), graph[nested.node].range);
    return nested;
  }
  std::vector<Term> terms{{values.back()}};
  for (std::size_t arm = 0; arm < arms; ++arm)
    terms.push_back({graph.real_product(
        {graph.to_real(conditions[arm]), graph.real_linear({{values[arm]}, {values.back(), -1}})})});
  nested.node = graph.real_narrowed(graph.real_linear(terms), *nested.real);
  return nested;
}

}  // namespace

Value ExpressionEvaluator::evaluate(const Expression& expression) {
  if (expression.kind == ExpressionKind::conditional) return choice(expression);
  if (std::ranges::any_of(expression.operators,
                          [](const std::string& sign) { return sign == "%" || sign == "//"; }))
    return from_left(expression, operands_of(expression));
  if (expression.kind == ExpressionKind::call || !expression.operands.empty())
    return applied(expression, operands_of(expression));
  graph_.move_to(expression.offset);
  if (expression.kind == ExpressionKind::number)
    return placed({graph_.constant(expression.number)}, expression);
  if (expression.kind == ExpressionKind::constant)
    return placed(Sorts(graph_).constant(expression.constant), expression);
  if (expression.kind == ExpressionKind::decimal)
    return placed(RealOperators(graph_).constant(expression.decimal.exact_value()), expression);
  return placed(expression.kind == ExpressionKind::word ? word(expression) : look_up(expression), expression);
}

Value ExpressionEvaluator::applied(const Expression& expression, std::vector<Value> operands) {
  const bool is_named = expression.kind == ExpressionKind::call;
  std::vector<std::string> signs = expression.operators;
  if (signs.empty()) signs = {is_named ? expression.name : "?:"};
  const Call call{graph_, condition_, std::move(signs), std::move(operands), modulus_, is_named};
  graph_.move_to(expression.offset);
  Value value = apply(call);
  for (const Value& operand : call.operands) value.scope = std::max(value.scope, operand.scope);
  if (value.scope == Value::Scope::rows && graph_[value.node].is_deferred && !is_aggregate(call.signs[0]))
    throw graph_.deferred_in_rows();
  return placed(std::move(value), expression);
}

/// `%` and `//` take all that is to their left, and one operand to their right.
Value ExpressionEvaluator::from_left(const Expression& chain, std::vector<Value> operands) {
  Value value = std::move(operands[0]);
  for (std::size_t index = 0; index < chain.operators.size(); ++index)
    value = applied({.kind = chain.kind, .offset = chain.offset, .operators = {chain.operators[index]}},
                    {value, operands[index + 1]});
  return value;
}

Value ExpressionEvaluator::placed(Value value, const Expression& expression) {
  // Each value has its own copy of its type's words.
  std::size_t steps = 1;
  if (value.type)
    for (const std::string& word : value.type->words) steps += 1 + word.size() / kBytesInStep;
  graph_.take_steps(steps);
  value.place = expression.offset;
  return value;
}

std::vector<Value> ExpressionEvaluator::operands_of(const Expression& expression) {
  const std::vector<Expression>& parts = expression.operands;
  std::vector<Value> values(parts.size());
  if (expression.kind != ExpressionKind::chain || parts.size() != 2 ||
      (expression.operators[0] != "==" && expression.operators[0] != "!=")) {
    std::ranges::transform(parts, values.begin(), [this](const Expression& part) { return evaluate(part); });
    return values;
  }
  // Beside an enumeration, one of its words needs no quotes.
  const auto is_unknown = [this](const Expression& part) {
    return part.kind == ExpressionKind::name && !defines(part.name);
  };
  const std::size_t second = is_unknown(parts[1]) || !is_unknown(parts[0]) ? 1 : 0;
  const Value& first = values[1 - second] = evaluate(parts[1 - second]);
  const bool is_word = is_unknown(parts[second]) && first.type && first.type->find_word(parts[second].name);
  values[second] = is_word ? word(parts[second]) : evaluate(parts[second]);
  return values;
}

/// The types of a chain are those of its `?:` one at a time, from the last. Its nodes may be others.
Value ExpressionEvaluator::choice(const Expression& expression) {
  std::vector<const Expression*> links;
  std::vector<Value> chain;
  const Expression* rest = &expression;
  for (; rest->kind == ExpressionKind::conditional; rest = &rest->operands[2]) {
    links.push_back(rest);
    for (const std::size_t part : {0, 1}) chain.push_back(evaluate(rest->operands[part]));
  }
  Value nested = chain.emplace_back(evaluate(*rest));
  for (std::size_t link = links.size(); link-- > 0;)
    nested = applied(*links[link], {chain[2 * link], chain[2 * link + 1], nested});
  return flatten_choices(graph_, chain, std::move(nested));
}

Value ExpressionEvaluator::word(const Expression& literal) try {
  // What no enumeration could have is still a text.
  if (literal.name.find_first_of("[]") != std::string::npos && is_utf8(literal.name) &&
      literal.name.size() <= kMaxNameBytes) {
    const SecretVector<char> text = to_nfc(literal.name);
    return Sorts(graph_).constant(Constant::of_text({text.data(), text.size()}));
  }
  return {
      .node = graph_.constant(0), .type = ColumnType::enumeration({literal.name}), .place = literal.offset};
} catch (const Error& error) {
  throw graph_.error(error.what(), error.hint());
}

}  // namespace hetool::language
