#include <fmt/format.h>

#include <algorithm>

#include "language/analysis/analysis.h"
#include "language/analysis/real_operators.h"

namespace hetool::program {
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
  Interval range = values[0].real.value().range;
  for (const Value& value : values) range = range.joined(value.real.value().range);
  return range.type(kRangeDigits);
}

}  // namespace

Value Analysis::add_input(InputColumn column) {
  const std::size_t index = inputs.size();
  const auto& [spec, encoding, encrypted, constant, padding] = inputs.emplace_back(std::move(column));
  Value value;
  if (encoding.form == Form::whole && encoding.wires(spec.type) == 2)
    value.denominator = graph.input(index, 1, encoding.denominator, 0, encrypted);
  if (!spec.type.is_fraction() && spec.type.modulus == 0) value.type = spec.type;
  if (!spec.type.is_real()) {
    value.node = graph.input(index, 0, encoding.range(spec.type), spec.type.modulus, encrypted);
    return value;
  }
  const Interval range = constant ? Interval{*constant, *constant} : Interval::of(spec.type);
  value.real = {reals.leaf({.kind = real::Node::Kind::input,
                            .source = index,
                            .range = range * Interval::of(encoding.denominator),
                            .per_row = true,
                            .encrypted = encrypted}),
                range};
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
  const Value first = values[0];
  values.resize(std::max<std::size_t>(summary_rows, 1), first);
  const bool is_divided =
      std::ranges::any_of(values, [](const Value& value) { return value.denominator.has_value(); });
  OutputColumn column{.spec = {name}, .place = place};
  for (const Value& value : values) {
    if (value.real)
      column.reals.push_back(value.real->node);
    else
      column.values.push_back(value.node);
    if (is_divided) column.denominators.push_back(value.denominator.value_or(graph.one()));
    if (is_divided && value.real)
      column.real_denominators.push_back(
          RealOperators(graph, reals, graph.one()).node_of(column.denominators.back()));
  }
  column.spec.type = first.type   ? *first.type
                     : first.real ? real_type(*this, column, values)
                                  : integer_type(*this, column);
  return outputs.emplace_back(std::move(column));
}

void Analysis::add_summary(const std::string& name, real::Id value, std::optional<double> unit,
                           std::uint8_t guard) {
  OutputColumn& column = add_output(name, 0, {{.real = Value::Approximate{value, reals[value].range}}});
  column.unit = unit;
  column.guard = guard;
}

void Analysis::adopt_public_integers() {
  const auto adopt = [this](NodeId id) {
    if (!graph[id].encrypted && !graph[id].is_constant())
      public_integers[id] = RealOperators(graph, reals, graph.one()).node_of(id);
  };
  for (NodeId id = 0; id < graph.size(); ++id)
    if (graph[id].encrypted)
      for (const Term& term : graph[id].terms) adopt(term.node);
  for (const OutputColumn& output : outputs)
    for (const std::vector<NodeId>* nodes : {&output.values, &output.denominators})
      std::ranges::for_each(*nodes, adopt);
}

const InputColumn* Analysis::passed_input(const OutputColumn& output) const {
  if (output.values.empty() || summary_rows > 0) return nullptr;
  const Node& node = graph[output.values[0]];
  if (node.kind != Node::Kind::input || !node.encrypted) return nullptr;
  return inputs[node.column].spec.type == output.spec.type ? &inputs[node.column] : nullptr;
}

Range Analysis::range_of(const std::vector<NodeId>& nodes) const {
  Range range = graph[nodes.at(0)].range;
  for (const NodeId node : nodes) range = range.joined(graph[node].range);
  return range;
}

}  // namespace hetool::program
