#include "language/functions/sorts.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.h"
#include "language/graph/cases.h"
#include "table/dates.h"

namespace hetool::language {

Value bare(Value value) {
  value.sort = Sort::integer;
  value.scale = 0;
  value.present.reset();
  value.is_zero_if_missing = false;
  return value;
}

Value Sorts::constant(const Constant& constant) const {
  Value value{
      .node = graph_->constant(constant.value.get_num()), .sort = constant.sort, .scale = constant.scale};
  if (constant.sort == Sort::missing) value.present = graph_->constant(0);
  if (constant.sort == Sort::ratio) {
    value.sort = Sort::integer;
    value.denominator = graph_->constant(constant.value.get_den());
  }
  return value;
}

Constant Sorts::constant_at(const Value& value, const mpz_class& number) const {
  if (!value.denominator) return {value.sort, value.scale, number};
  return {Sort::ratio, 0, number / (*graph_)[*value.denominator].constant};
}

std::optional<Constant> Sorts::folded(const Value& value) const {
  if ((*graph_)[present(value)].range.highest == 0) return Constant{};
  for (const NodeId node : {value.node, present(value), value.denominator.value_or(graph_->one())})
    if (!(*graph_)[node].is_constant()) return std::nullopt;
  const Value exact = value.is_word() ? as_text(value) : value;
  return constant_at(exact, (*graph_)[exact.node].whole_constant());
}

Value Sorts::decode(NodeId code, const ColumnType& type) const {
  const ColumnType plain = type.without_missing();
  const mpz_class lowest = type.is_coded() ? Range::of_values(type).lowest : 0;
  Value value{
      .node = graph_->linear({{type.nullable ? graph_->slice(code, 1, plain.bits, false) : code}}, lowest)};
  if (type.nullable) {
    value.present = graph_->slice(code, 0, 1, false);
    value.is_zero_if_missing = lowest == 0;
  }
  value.sort = type.kind == ColumnType::Kind::decimal ? Sort::decimal
               : type.kind == ColumnType::Kind::date  ? Sort::date
               : type.kind == ColumnType::Kind::text  ? Sort::text
                                                      : Sort::integer;
  value.scale = value.sort == Sort::text ? plain.text_bytes() : type.places();
  if (!plain.is_ranged() && value.sort != Sort::text) value.type = plain;
  return value;
}

/// One of a few texts takes far fewer wires as an enumeration.
std::optional<ColumnType> Sorts::as_words(Value& text) const {
  const std::optional<Cases> cases = cases_of(*graph_, text.node);
  if (!cases) return std::nullopt;
  std::vector<std::string> words;
  Cases positions;
  for (const auto& [value, condition] : *cases) {
    positions[words.size()] = condition;
    words.push_back(constant_at(text, value).bytes());
  }
  // Such a word would be printed as a missing value is.
  if (std::ranges::count(words, "NA") > 0 || !succeeds([&] { return ColumnType::enumeration(words); }))
    return std::nullopt;
  text.node = value_of(*graph_, positions);
  text.is_zero_if_missing = false;
  return ColumnType::enumeration(std::move(words));
}

ColumnType Sorts::encode(std::vector<Value>& values) const try {
  Graph& graph = *graph_;
  const bool is_nullable =
      std::ranges::any_of(values, [&](const Value& value) { return present(value) != graph.one(); });
  if (any_fraction(values)) {
    for (Value& value : values) {
      value.denominator = graph.product({{present(value)}, {value.denominator.value_or(graph.one())}});
      value.node = or_zero(value);
    }
    return ColumnType::fraction();
  }
  const Value& first = values[0];
  Range range = graph[first.node].range;
  for (const Value& value : values) range = range.joined(graph[value.node].range);
  const std::optional<ColumnType> words =
      first.sort == Sort::text && values.size() == 1 ? as_words(values[0]) : std::nullopt;
  ColumnType type =
      words                      ? *words
      : first.sort == Sort::text ? ColumnType::text(std::max<std::size_t>(first.scale, 1))
      : first.sort == Sort::date ? ColumnType::ranged(ColumnType::Kind::date, range.lowest, range.highest)
      : first.sort == Sort::decimal
          ? ColumnType::ranged(ColumnType::Kind::decimal, range.lowest, range.highest, first.scale)
      : graph[first.node].modulus != 0 ? ColumnType::residue(graph[first.node].modulus)
                                       : first.type.value_or(range.type());
  if (is_nullable) type = type.or_missing();
  const mpz_class lowest = type.is_coded() ? Range::of_values(type).lowest : 0;
  for (Value& value : values) {
    // A missing value shows nothing of what its node has.
    const NodeId distance = value.is_zero_if_missing
                                ? graph.linear({{value.node}, {present(value), -lowest}})
                                : graph.product({{present(value)}, {graph.linear({{value.node}}, -lowest)}});
    value.node = graph.narrowed(is_nullable ? graph.linear({{distance, 2}, {present(value)}}) : distance,
                                Range::of(type));
  }
  return type;
} catch (const Error& error) {
  throw graph_->error(error.what(), error.hint());
}

NodeId Sorts::or_zero(const Value& value) const {
  return value.is_zero_if_missing ? value.node : graph_->product({{present(value)}, {value.node}});
}

NodeId Sorts::truth(const Value& value, std::string_view user) const {
  const NodeId holds = Operators(*graph_).truth(value, user);
  return value.is_zero_if_missing ? holds : graph_->product({{present(value)}, {holds}});
}

Value Sorts::as_fraction(Value value) const {
  if (value.sort != Sort::decimal) return value;
  value.denominator = graph_->constant(scale_factor(Sort::decimal, std::exchange(value.scale, 0)));
  value.sort = Sort::integer;
  return value;
}

Value Sorts::as_text(Value value) const {
  if (!value.is_word()) return value;
  const std::vector<std::string> words = std::exchange(value.type, std::nullopt).value().words;
  std::vector<Constant> texts;
  for (const std::string& word : words) {
    const SecretVector<char> composed = to_nfc(word);
    value.scale = std::max(value.scale,
                           texts.emplace_back(Constant::of_text({composed.data(), composed.size()})).scale);
  }
  std::vector<NodeId> conditions;
  std::vector<NodeId> codes;
  for (const Constant& text : texts) {
    conditions.push_back(graph_->equal(value.node, graph_->constant(codes.size())));
    codes.push_back(
        graph_->constant(text.value.get_num() * scale_factor(Sort::text, value.scale - text.scale)));
  }
  conditions.pop_back();
  value.node = graph_->select_among(conditions, codes);
  value.sort = Sort::text;
  value.is_zero_if_missing = false;
  return value;
}

Value Sorts::exactly(Value value) const {
  const Node& node = (*graph_)[value.node];
  if (!value.real || value.scope != Value::Scope::constant || !node.is_constant()) return value;
  Constant number{Sort::decimal, 0, node.constant};
  for (; number.value.get_den() != 1 && number.scale < kMaxRangedDigits; ++number.scale) number.value *= 10;
  Value exact = constant(number.value.get_den() == 1 ? number : Constant{Sort::ratio, 0, node.constant});
  exact.place = value.place;
  return exact;
}

Value Sorts::as_date(Value value) const {
  if (value.sort == Sort::date || value.sort == Sort::missing) return value;
  const std::optional<Constant> text = value.real ? std::nullopt : folded(value);
  const std::optional<long> day =
      text && text->sort == Sort::text ? parse_iso_date(text->bytes()) : std::nullopt;
  if (!day)
    throw error_at(value, "this is no date, but what it goes with is one",
                   "a date stands in quotes, as 2031-12-24");
  return {.node = graph_->constant(*day), .scope = value.scope, .place = value.place, .sort = Sort::date};
}

void Sorts::unify(std::vector<Value>& values, std::string_view user) const {
  const auto has = [&values](Sort sort) { return std::ranges::count(values, sort, &Value::sort) > 0; };
  const Sort sort = has(Sort::date)      ? Sort::date
                    : has(Sort::text)    ? Sort::text
                    : has(Sort::decimal) ? Sort::decimal
                                         : Sort::integer;
  for (Value& value : values) {
    value = sort == Sort::date      ? as_date(value)
            : sort == Sort::text    ? as_text(value)
            : sort == Sort::decimal ? exactly(value)
                                    : value;
    if (sort == Sort::text && value.sort != Sort::text && value.sort != Sort::missing)
      throw error_at(value, "this is no text, but what it goes with is one",
                     "a text stands in quotes, and a number without; --column NAME:TYPE gives a public table "
                     "another type");
    if (sort == Sort::decimal && !value.real)
      Operators(*graph_).require(bare(value), user, {.fraction = true});
  }
  const bool has_reals =
      std::ranges::any_of(values, [](const Value& value) { return value.real.has_value(); });
  const bool is_divided = has_reals || any_fraction(values);
  const std::size_t scale = std::ranges::max(values, {}, &Value::scale).scale;
  const auto known =
      std::ranges::find_if(values, [](const Value& value) { return value.sort != Sort::missing; });
  for (Value& value : values) {
    if (value.sort == Sort::missing) continue;
    if (is_divided) {
      value = as_fraction(value);
    } else if (sort != Sort::integer) {
      value.node = graph_->linear({{value.node, scale_factor(sort, scale - value.scale)}});
      value.type.reset();
      value.sort = sort;
      value.scale = scale;
    }
  }
  // With another's node, it widens no range and needs no choice.
  for (Value& value : values) {
    if (value.sort != Sort::missing || known == values.end()) continue;
    value = *known;
    value.present = graph_->constant(0);
    value.is_zero_if_missing = false;
  }
}

}  // namespace hetool::language
