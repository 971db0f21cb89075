#include "language/interpret/interpreter.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace hetool::language {
namespace {

using NodeKind = Node::Kind;

bool is_over_rows(const Node& node) { return node.kind == NodeKind::total || node.kind == NodeKind::mean; }

void store(Column& column, std::size_t row, std::size_t first_bit, std::size_t bits, const mpz_class& value) {
  for (std::size_t bit = 0; bit < bits; ++bit)
    store_bits(column, row, first_bit + bit, 1, mpz_tstbit(value.get_mpz_t(), bit));
}

}  // namespace

Interpreter::Interpreter(const Analysis& analysis, std::vector<ClearInput> inputs, std::size_t rows,
                         mpfr_prec_t bits)
    : analysis_(&analysis),
      inputs_(std::move(inputs)),
      rows_(rows),
      integers_(analysis.graph.size()),
      reals_(analysis.graph.size()),
      known_(analysis.graph.size()),
      scratch_(bits) {}

std::vector<NodeId> Interpreter::steps_for(const std::vector<NodeId>& wanted, bool all) const {
  const Graph& graph = analysis_->graph;
  std::set<NodeId> needed;
  const auto need = [&](NodeId id) {
    if (!known_[id] && (all || graph[id].per_row)) needed.insert(id);
  };
  std::ranges::for_each(wanted, need);
  // Operands come before their node, so the set grows only ahead of this walk.
  for (auto id = needed.end(); id != needed.begin();)
    std::ranges::for_each(graph[*--id].terms, need, &Term::node);
  return {needed.begin(), needed.end()};
}

/// By the most totals on a path to them. So the totals of a stage share one pass over the rows, and each
/// aggregate finds those within it known.
void Interpreter::compute_scalars(const std::vector<NodeId>& wanted) {
  std::unordered_map<NodeId, std::size_t> stage_of;
  std::map<std::size_t, std::vector<NodeId>> stages;
  for (const NodeId id : steps_for(wanted, true)) {
    const Node& node = analysis_->graph[id];
    if (node.is_real && !reals_[id]) reals_[id].emplace(scratch_).assign(mpq_class(0));
    std::size_t stage = 0;
    for (const Term& term : node.terms) stage = std::max(stage, stage_of[term.node]);
    stage_of[id] = stage + (is_over_rows(node) ? 1 : 0);
    if (!node.per_row) stages[stage_of[id]].push_back(id);
  }
  for (const auto& [stage, scalars] : stages) {
    compute_totals(scalars);
    for (const NodeId id : scalars) {
      if (!known_[id]) analysis_->graph[id].is_real ? compute_real(id, 0) : compute_exact(id, 0);
      known_[id] = true;
    }
  }
}

void Interpreter::compute_totals(std::vector<NodeId> scalars) {
  const Graph& graph = analysis_->graph;
  std::erase_if(scalars, [&graph](NodeId id) { return !is_over_rows(graph[id]); });
  if (scalars.empty()) return;
  std::vector<NodeId> operands;
  operands.reserve(scalars.size());
  for (const NodeId id : scalars) operands.push_back(graph[id].terms[0].node);
  run(operands, 0, rows_, [&](std::size_t row) {
    for (std::size_t index = 0; index < scalars.size(); ++index)
      if (std::optional<Ball>& sum = reals_[scalars[index]])
        sum->add(reals_[operands[index]].value(), graph[scalars[index]].terms[0].factor, scratch_);
      else if (const mpz_class& term = integers_[operands[index]];
               term != 0 && (row == 0 || graph[scalars[index]].position == 0))
        integers_[scalars[index]] += term;
  });
  for (const NodeId id : scalars) {
    if (std::optional<Ball>& sum = reals_[id]) sum->scale(mpq_class(1) / rows_);
    if (graph[id].modulus != 0) integers_[id] = mpz_fdiv_ui(integers_[id].get_mpz_t(), graph[id].modulus);
    known_[id] = true;
  }
}

void Interpreter::run(const std::vector<NodeId>& wanted, std::size_t first, std::size_t count,
                      const std::function<void(std::size_t)>& visit) {
  const std::vector<NodeId> steps = steps_for(wanted, false);
  for (std::size_t row = first; row < first + count; ++row) {
    for (const NodeId id : steps) reals_[id] ? compute_real(id, row) : compute_exact(id, row);
    visit(row);
  }
}

void Interpreter::for_each_row(const std::vector<NodeId>& wanted, std::size_t first, std::size_t count,
                               const std::function<void(std::size_t)>& visit) {
  compute_scalars(wanted);
  run(wanted, first, count, visit);
}

void Interpreter::compute_exact(NodeId id, std::size_t row) {
  const Node& node = analysis_->graph[id];
  mpz_class& value = integers_[id];
  const auto operand = [&](std::size_t index) -> const mpz_class& {
    return integers_[node.terms[index].node];
  };
  switch (node.kind) {
    case NodeKind::input:
      value = inputs_[node.column].integer(row);
      break;
    case NodeKind::count:
      value = rows_;
      break;
    case NodeKind::linear:
      value = node.whole_constant();
      for (const Term& term : node.terms)
        mpz_addmul(value.get_mpz_t(), term.factor.get_num_mpz_t(), integers_[term.node].get_mpz_t());
      break;
    case NodeKind::product:
      // In all groups but one, a row's term has a factor of 0.
      value = std::ranges::any_of(node.terms, [this](const Term& term) { return integers_[term.node] == 0; })
                  ? 0
                  : 1;
      if (value == 0) break;
      for (const auto& [factor, exponent] : node.terms)
        value *= power(integers_[factor], exponent.get_num(), node.modulus);
      break;
    case NodeKind::equal:
      value = operand(0) == operand(1) ? 1 : 0;
      break;
    case NodeKind::select: {
      std::size_t arm = 0;
      while (arm + 1 < node.terms.size() && operand(arm) == 0) arm += 2;
      value = operand(std::min(arm + 1, node.terms.size() - 1));
      break;
    }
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
  compute_scalars({node});
  return integers_[node];
}

Column Interpreter::column(const ColumnSpec& spec, NodeId node) {
  Column result = std::move(blank_table({spec}, rows_).columns[0]);
  for_each_row({node}, 0, rows_,
               [&](std::size_t row) { store(result, row, 0, spec.type.bits, integers_[node]); });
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
      if (output.spec.type.is_real()) {
        store_bits(table.columns[index], row, 0, output.spec.type.bits, real_cell(output, row).pack());
        continue;
      }
      const std::size_t bits = output.denominators.empty() ? output.spec.type.bits : kMaxIntegerBits;
      store(table.columns[index], row, 0, bits, integers_[output.values[which]]);
      if (!output.denominators.empty())
        store(table.columns[index], row, bits, bits, integers_[output.denominators[which]]);
    }
  };
  for_each_row(wanted, 0, summary_rows > 0 ? 1 : rows_, [&](std::size_t row) { store_row(row, 0); });
  for (std::size_t row = 1; row < summary_rows; ++row) store_row(row, row);
  return table;
}

}  // namespace hetool::language
