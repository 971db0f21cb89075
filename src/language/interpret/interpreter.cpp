#include "language/interpret/interpreter.h"

#include <set>

namespace hetool::program {
namespace {

using NodeKind = Node::Kind;

void store(Column& column, std::size_t row, std::size_t first_bit, std::size_t bits, const mpz_class& value) {
  for (std::size_t bit = 0; bit < bits; ++bit)
    store_bits(column, row, first_bit + bit, 1, mpz_tstbit(value.get_mpz_t(), bit));
}

}  // namespace

Interpreter::Interpreter(const Analysis& analysis, std::vector<ClearInput> inputs, std::size_t rows)
    : analysis_(&analysis),
      inputs_(std::move(inputs)),
      rows_(rows),
      values_(analysis.graph.size()),
      known_(analysis.graph.size()) {}

std::vector<NodeId> Interpreter::prepare(const std::vector<NodeId>& wanted) {
  const Graph& graph = analysis_->graph;
  std::set<NodeId> needed(wanted.begin(), wanted.end());
  for (auto id = needed.rbegin(); id != needed.rend(); ++id)
    if (!known_[*id] && graph[*id].kind != NodeKind::total)
      for (const Term& term : graph[*id].terms) needed.insert(term.node);

  std::vector<NodeId> per_row;
  for (const NodeId id : needed) {
    if (graph[id].per_row)
      per_row.push_back(id);
    else if (!known_[id])
      compute(id, 0);
    known_[id] = !graph[id].per_row;
  }
  return per_row;
}

void Interpreter::for_each_row(const std::vector<NodeId>& wanted, std::size_t first, std::size_t count,
                               const std::function<void(std::size_t)>& visit) {
  const std::vector<NodeId> steps = prepare(wanted);
  for (std::size_t row = first; row < first + count; ++row) {
    for (const NodeId id : steps) compute(id, row);
    visit(row);
  }
}

void Interpreter::compute(NodeId id, std::size_t row) {
  const Node& node = analysis_->graph[id];
  mpz_class& value = values_[id];
  const auto operand = [&](std::size_t index) -> const mpz_class& { return values_[node.terms[index].node]; };
  switch (node.kind) {
    case NodeKind::input:
      value = inputs_[node.column].integer(row);
      break;
    case NodeKind::count:
      value = rows_;
      break;
    case NodeKind::linear:
      value = node.constant;
      for (const Term& term : node.terms)
        mpz_addmul(value.get_mpz_t(), term.factor.get_mpz_t(), values_[term.node].get_mpz_t());
      break;
    case NodeKind::product:
      value = 1;
      for (const auto& [factor, exponent] : node.terms)
        value *= power(values_[factor], exponent, node.modulus);
      break;
    case NodeKind::total:
      value = 0;
      for_each_row({node.terms[0].node}, 0, rows_, [&](std::size_t /*row*/) { value += operand(0); });
      break;
    case NodeKind::equal:
      value = operand(0) == operand(1) ? 1 : 0;
      break;
    case NodeKind::select:
      value = operand(operand(0) != 0 ? 1 : 2);
      break;
    case NodeKind::slice:
      value = apply_slice(node, operand(0));
      break;
    default:
      value = operand(0);
      for (std::size_t index = 1; index < node.terms.size(); ++index)
        value = apply_bitwise(node.kind, value, operand(index));
  }
  if (node.modulus != 0) value = mpz_fdiv_ui(value.get_mpz_t(), node.modulus);
}

mpz_class Interpreter::scalar(NodeId node) {
  for_each_row({node}, 0, 1, [](std::size_t /*row*/) {});
  return values_[node];
}

Column Interpreter::column(const ColumnSpec& spec, NodeId node) {
  Column result = std::move(blank_table({spec}, rows_).columns[0]);
  for_each_row({node}, 0, rows_,
               [&](std::size_t row) { store(result, row, 0, spec.type.bits, values_[node]); });
  return result;
}

Table Interpreter::outputs() {
  const std::vector<OutputColumn>& outputs = analysis_->outputs;
  const std::size_t summary_rows = analysis_->summary_rows;
  Table table = blank_table(specs_of(outputs), summary_rows > 0 ? summary_rows : rows_);
  std::vector<NodeId> wanted;
  for (const OutputColumn& output : outputs)
    for (const std::vector<NodeId>* nodes : {&output.values, &output.denominators})
      wanted.insert(wanted.end(), nodes->begin(), nodes->end());

  const auto store_row = [&](std::size_t row, std::size_t which) {
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      const OutputColumn& output = outputs[index];
      if (output.values.empty()) continue;
      const std::size_t bits = output.denominators.empty() ? output.spec.type.bits : kMaxIntegerBits;
      store(table.columns[index], row, 0, bits, values_[output.values[which]]);
      if (!output.denominators.empty())
        store(table.columns[index], row, bits, bits, values_[output.denominators[which]]);
    }
  };
  for_each_row(wanted, 0, summary_rows > 0 ? 1 : rows_, [&](std::size_t row) { store_row(row, 0); });
  for (std::size_t row = 1; row < summary_rows; ++row) store_row(row, row);
  return table;
}

}  // namespace hetool::program
