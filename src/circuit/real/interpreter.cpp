#include "circuit/real/interpreter.h"

#include <algorithm>

namespace hetool::real {
namespace {

using Kind = Node::Kind;

constexpr int kSignificantDigits = 17;
/// Enough for any precision that can be asked for, unless the value is very large.
constexpr int kLeastDecimals = 15;

Decimal printed(const Real& value, const ColumnType& type) {
  // Below this share of the range there are only the traces of roundings.
  const int finest = decimal_exponent_above(Interval::of(type).magnitude()) - 45;
  const int exponent = std::min(decimal_exponent_above(abs(value)) - kSignificantDigits, -kLeastDecimals);
  return Decimal::of(value, std::max(exponent, finest)).shortest();
}

}  // namespace

Interpreter::Interpreter(const program::Analysis& analysis, const std::vector<ClearInput>& inputs,
                         std::size_t rows)
    : analysis_(&analysis),
      inputs_(inputs),
      rows_(rows),
      integers_(analysis, inputs, rows),
      values_(analysis.reals.size()),
      known_(analysis.reals.size()) {}

std::vector<Id> Interpreter::steps_for(const std::vector<Id>& wanted) const {
  std::vector<bool> needed(values_.size());
  for (const Id id : wanted) needed[id] = true;
  std::vector<Id> steps;
  for (Id id = needed.size(); id-- > 0;) {
    if (!needed[id] || known_[id]) continue;
    steps.push_back(id);
    if (analysis_->reals[id].kind != Kind::mean)
      for (const Term& term : analysis_->reals[id].terms) needed[term.node] = true;
  }
  std::ranges::reverse(steps);
  return steps;
}

/// In order, so that each finds the means within it known.
void Interpreter::compute_means(const std::vector<Id>& wanted) {
  const Graph& graph = analysis_->reals;
  std::vector<bool> needed(values_.size());
  for (const Id id : wanted) needed[id] = true;
  for (Id id = needed.size(); id-- > 0;)
    if (needed[id] && !known_[id])
      for (const Term& term : graph[id].terms) needed[term.node] = true;
  for (Id id = 0; id < needed.size(); ++id) {
    if (!needed[id] || known_[id] || graph[id].kind != Kind::mean) continue;
    const Id operand = graph[id].terms[0].node;
    Real total;
    run({operand}, 0, rows_, [&](std::size_t /*row*/) { total += values_[operand]; });
    values_[id] = total / rows_;
    known_[id] = true;
  }
}

void Interpreter::run(const std::vector<Id>& wanted, std::size_t first, std::size_t count,
                      const std::function<void(std::size_t)>& visit) {
  const Graph& graph = analysis_->reals;
  std::vector<Id> steps = steps_for(wanted);
  std::vector<program::NodeId> integers;
  for (const Id id : steps)
    if (graph[id].kind == Kind::integer) integers.push_back(graph[id].source);
  integers_.for_each_row(integers, first, count, [&](std::size_t row) {
    for (const Id id : steps)
      if (!known_[id]) {
        compute(id, row);
        known_[id] = !graph[id].per_row;
      }
    visit(row);
  });
}

void Interpreter::for_each_row(const std::vector<Id>& wanted, std::size_t first, std::size_t count,
                               const std::function<void(std::size_t)>& visit) {
  compute_means(wanted);
  run(wanted, first, count, visit);
}

void Interpreter::compute(Id id, std::size_t row) {
  const Node& node = analysis_->reals[id];
  Real& value = values_[id];
  switch (node.kind) {
    case Kind::input:
      value = Decimal::unpack(inputs_[node.source].value(row)).value();
      break;
    case Kind::integer:
      value = Real(integers_[node.source]);
      break;
    case Kind::linear:
      value = node.constant;
      for (const Term& term : node.terms) value += term.weight * values_[term.node];
      break;
    case Kind::product:
      value = 1;
      for (const Term& term : node.terms) value *= values_[term.node];
      break;
    case Kind::function:
      value = apply(node.function, values_[node.terms[0].node]);
      break;
    default:
      // An assumption that fails is refused later, and until then no value may grow without bound.
      value = std::clamp(values_[node.terms[0].node], node.range.lowest, node.range.highest);
  }
}

Real Interpreter::scalar(Id id) {
  for_each_row({id}, 0, 1, [](std::size_t /*row*/) {});
  return values_[id];
}

Table Interpreter::outputs() {
  Table table = integers_.outputs();
  const bool is_summary = analysis_->summary_rows > 0;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const program::OutputColumn& output = analysis_->outputs[index];
    if (!output.spec.type.is_real()) continue;
    std::vector<Id> wanted = output.reals;
    wanted.insert(wanted.end(), output.real_denominators.begin(), output.real_denominators.end());
    const auto store = [&](std::size_t row) {
      const std::size_t which = is_summary ? row : 0;
      const Real denominator =
          output.real_denominators.empty() ? Real(1) : values_[output.real_denominators[which]];
      const Decimal cell = denominator == 0
                               ? Decimal::missing()
                               : printed(values_[output.reals[which]] / denominator, output.spec.type);
      store_bits(table.columns[index], row, 0, output.spec.type.bits, cell.pack());
    };
    for_each_row(wanted, 0, is_summary ? 1 : rows_, store);
    for (std::size_t row = 1; row < analysis_->summary_rows; ++row) store(row);
  }
  return table;
}

}  // namespace hetool::real
