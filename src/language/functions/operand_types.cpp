#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "language/functions/operators.h"

namespace hetool::language {

void Operators::require(const Value& operand, std::string_view user, Allowed allowed) const {
  const auto refuse = [&](std::string_view what, const char* hint) {
    return error_at(operand, fmt::format("{} cannot take {}", user, what), hint);
  };
  if (operand.real)
    throw refuse("a real number, which is approximate",
                 "give the column an exact type, such as int[0,99] or decimal[0.00,999.99]");
  if (operand.sort == Sort::date)
    throw refuse("a date", "dates can be compared and subtracted, and days added to them");
  if (operand.sort == Sort::text) throw refuse("a text", "texts can be compared and chosen among");
  if (operand.sort == Sort::decimal)
    throw refuse("a decimal", "decimals can be added, multiplied and compared");
  if (operand.is_word())
    throw refuse("a word of an enum", "compare it, as in dept == \"sales\", or group by it");
  if (operand.is_hex() && !allowed.hex)
    throw refuse("a hex string, which is not a number", "cast it, as in u64(x)");
  if (operand.denominator && !allowed.fraction)
    throw refuse("a fraction", "a mean or a variance can be added and multiplied");
  if ((*graph_)[operand.node].modulus != 0 && !allowed.residue)
    throw refuse("a residue of the type mod, which has no size or bits", "give the column a type uN or iN");
}

void Operators::require_numbers(const std::vector<Value>& operands, std::string_view user) const {
  const bool is_divided = any_fraction(operands);
  for (const Value& operand : operands)
    require(operand, is_divided ? fmt::format("beside a fraction, {}", user) : std::string(user),
            {.fraction = true, .residue = !is_divided});
}

void Operators::share_denominator(std::vector<Value>& values) const {
  // The least common multiple of their constant factors, and each other factor at its highest power.
  struct Factors {
    mpz_class constant = 1;
    std::map<NodeId, mpz_class> powers;
  };
  Graph& graph = *graph_;
  const auto factors_of = [&](const Value& value) {
    Factors factors;
    const Node* node = &graph[denominator_of(value)];
    if (node->is_constant()) return Factors{node->whole_constant()};
    NodeId id = value.denominator.value();
    if (node->is_multiple()) {
      factors.constant = node->terms[0].whole_factor();
      node = &graph[id = node->terms[0].node];
    }
    for (const Term& term : node->kind == Node::Kind::product ? node->terms : std::vector<Term>{{id}})
      factors.powers[term.node] = term.whole_factor();
    return factors;
  };
  if (!any_fraction(values)) return;

  Factors common;
  for (const Value& value : values) {
    const Factors own = factors_of(value);
    common.constant = lcm(common.constant, own.constant);
    for (const auto& [id, exponent] : own.powers) common.powers[id] = std::max(common.powers[id], exponent);
  }
  const auto times_missing = [&](NodeId numerator, Factors own) {
    std::vector<Term> terms{
        {numerator}, {graph.constant(own.constant == 0 ? own.constant : common.constant / own.constant)}};
    for (const auto& [id, exponent] : common.powers)
      terms.push_back({id, mpz_class(exponent - own.powers[id])});
    return graph.product(terms);
  };
  const NodeId denominator = times_missing(graph.one(), {});
  for (Value& value : values) {
    value.node = times_missing(value.node, factors_of(value));
    value.denominator = denominator;
    value.type.reset();
  }
}

void Operators::share_words(Value& left, Value& right, bool may_grow) const {
  for (const Value* side : {&left, &right})
    if (!side->is_word())
      throw error_at(*side, "expected a word of an enum, as on the other side",
                     "a word stands in double quotes");
  const bool left_leads = left.type.value().words.size() >= right.type.value().words.size();
  Value& leader = left_leads ? left : right;
  Value& other = left_leads ? right : left;
  if (leader.type == other.type) return;

  ColumnType shared = leader.type.value();
  std::vector<Term> positions;
  for (const std::string& word : other.type.value().words) {
    if (!shared.find_word(word)) {
      if (!may_grow)
        throw error_at(other,
                       fmt::format("\"{}\" is not a word of {}", word, shared.to_string().substr(0, 200)),
                       "check its spelling");
      shared.words.push_back(word);
    }
    positions.push_back(
        {graph_->equal(other.node, graph_->constant(positions.size())), shared.find_word(word).value()});
  }
  leader.type = other.type = ColumnType::enumeration(std::move(shared.words));
  other.node = graph_->narrowed(graph_->linear(positions), Range::of(*other.type));
}

std::optional<ColumnType> Operators::common_type(const std::vector<Value>& operands) const {
  const auto hex = std::ranges::find_if(operands, &Value::is_hex);
  std::optional<ColumnType> type = hex != operands.end() ? hex->type : std::nullopt;
  if (!type)
    for (const Value& operand : operands)
      if (operand.type && (!type || Range::of(*operand.type).holds(Range::of(*type)))) type = operand.type;
  if (!type) return std::nullopt;

  for (const Value& operand : operands) {
    const bool is_literal = !operand.type && operand.scope == Value::Scope::constant;
    const Range range = operand.type ? Range::of(*operand.type) : (*graph_)[operand.node].range;
    const bool fits =
        (is_literal || operand.type) && (*graph_)[operand.node].modulus == 0 && Range::of(*type).holds(range);
    if (hex != operands.end() && !(is_literal ? fits : operand.type == type))
      throw error_at(operand, fmt::format("expected {}, or a literal that fits it", type->to_string()),
                     fmt::format("cast it, as in {}(x)", type->to_string()));
    if (!fits) return std::nullopt;
  }
  return type;
}

}  // namespace hetool::language
