#include <fmt/format.h>

#include <algorithm>

#include "language/analysis/analysis.h"
#include "language/functions/sorts.h"

namespace hetool::language {
namespace {

/// To how many digits of its width the range of a result is rounded.
constexpr int kRangeDigits = 4;

ColumnType integer_type(const Analysis& analysis, const OutputColumn& column) {
  if (const Word modulus = analysis.graph[column.values[0]].modulus; modulus != 0)
    return ColumnType::residue(modulus);
  Range range = analysis.range_of(column.values);
  // Both parts of a fraction are stored with a sign.
  if (!column.denominators.empty())
    range = range.joined(analysis.range_of(column.denominators)).joined({-1, -1});
  if (range.type().bits > kMaxIntegerBits) throw analysis.graph.too_large(range.type().bits, kMaxIntegerBits);
  return column.denominators.empty() ? range.type() : ColumnType::fraction();
}

ColumnType real_type(const Analysis& analysis, const OutputColumn& column, const std::vector<Value>& values) {
  if (!column.denominators.empty())
    if (const std::size_t bits = analysis.range_of(column.denominators).type().bits; bits >= kMaxIntegerBits)
      throw analysis.graph.too_large(bits + 1, kMaxIntegerBits);
  if (std::ranges::any_of(column.values, [&](NodeId id) { return analysis.graph[id].is_deferred; }))
    return ColumnType::widest_real();
  Interval range = values[0].real.value();
  for (const Value& value : values) range = range.joined(value.real.value());
  return range.type(kRangeDigits);
}

}  // namespace

Value Analysis::add_input(InputColumn column) {
  const std::size_t index = inputs.size();
  const auto& [spec, encoding, encrypted, constant, padding] = inputs.emplace_back(std::move(column));
  Value value;
  if (spec.type.is_fraction() || encoding.denominator != Range{1, 1})
    value.denominator = graph.input(index, 1, encoding.denominator, 0, encrypted);
  if (!spec.type.is_fraction() && spec.type.modulus == 0) value.type = spec.type;
  if (!spec.type.is_real()) {
    value.node = graph.input(index, 0, encoding.range(spec.type), spec.type.modulus, encrypted);
    return spec.type.is_coded() || spec.type.kind == ColumnType::Kind::text
               ? Sorts(graph).decode(value.node, spec.type)
               : value;
  }
  value.real = constant ? Interval{*constant, *constant} : Interval::of(spec.type);
  value.node = graph.real_input(index, *value.real * Interval::of(encoding.denominator), encrypted);
  return value;
}

OutputColumn& Analysis::add_output(const std::string& name, std::size_t place, std::vector<Value> values) {
  graph.move_to(place);
  for (const OutputColumn& earlier : outputs)
    if (names_match(earlier.spec.name, name))
      throw graph.error(fmt::format("\"{}\" is an output already", name),
                        "begin the earlier statement with let, or choose another name");
  if (outputs.size() == kMaxColumns || name.size() > kMaxNameBytes)
    throw graph.error(fmt::format("a table has at most {} columns, with names of at most {} bytes",
                                  kMaxColumns, kMaxNameBytes),
                      "begin a statement with let to keep it out of the result");
  // A fraction is checked for its size below.
  if (!std::ranges::all_of(values, &Value::is_plain))
    if (const ColumnType type = Sorts(graph).encode(values); !type.is_fraction()) values[0].type = type;
  const Value first = values[0];
  values.resize(std::max<std::size_t>(summary_rows, 1), first);
  const bool is_divided = any_fraction(values);
  OutputColumn column{.spec = {name}, .place = place};
  for (const Value& value : values) {
    column.values.push_back(value.node);
    if (is_divided) column.denominators.push_back(value.denominator.value_or(graph.one()));
  }
  column.spec.type = first.type   ? *first.type
                     : first.real ? real_type(*this, column, values)
                                  : integer_type(*this, column);
  return outputs.emplace_back(std::move(column));
}

void Analysis::add_summary(const std::string& name, NodeId value, std::optional<double> unit,
                           std::uint8_t guard) {
  OutputColumn& column = add_output(name, 0, {{.node = value, .real = graph[value].interval}});
  column.unit = unit;
  column.guard = guard;
}

bool Analysis::has_reals() const {
  const auto is_real = [](const auto& column) { return column.spec.type.is_real(); };
  return std::ranges::any_of(inputs, is_real) || std::ranges::any_of(outputs, is_real);
}

Encoding Analysis::encoding_of(const OutputColumn& output, Form form) const {
  Encoding encoding{form};
  const ColumnType& type = output.spec.type;
  if (type.modulus == 0 && !type.is_real())
    encoding.narrow(type, range_of(output.values).within(Range::of(type)));
  if (!output.denominators.empty()) encoding.denominator = range_of(output.denominators);
  return encoding;
}

const InputColumn* Analysis::passed_input(const OutputColumn& output) const {
  if (output.spec.type.is_real() || summary_rows > 0) return nullptr;
  const Node& node = graph[output.values[0]];
  if (node.kind != Node::Kind::input || !node.encrypted) return nullptr;
  return inputs[node.column].spec.type == output.spec.type ? &inputs[node.column] : nullptr;
}

Range Analysis::range_of(const std::vector<NodeId>& nodes) const {
  Range range = graph[nodes.at(0)].range;
  for (const NodeId node : nodes) range = range.joined(graph[node].range);
  return range;
}

}  // namespace hetool::language
