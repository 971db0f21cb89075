#include "language/interpret/real_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace hetool::real {
namespace {

using Kind = Node::Kind;

constexpr int kSignificantDigits = 17;
/// Enough for any precision that can be asked for, unless the value is very large.
constexpr int kLeastDecimals = 15;

/// It takes a difference of numbers at the limit of their size to below the least that is printed.
constexpr mpfr_prec_t kCarefulBits = 2048;
/// The error has to be so far below the last digit.
constexpr double kSpareBits = 10;

int last_place_of(const Real& value) {
  return std::max(std::min(decimal_exponent_above(abs(value)) - kSignificantDigits, -kLeastDecimals),
                  -Decimal::kFurthestExponent);
}

/// The finest place that the error leaves right.
double finest_place(const Ball& cell) {
  return std::ceil((cell.error_bits() + kSpareBits) * std::log10(2.0));
}

bool has_all_digits(const Ball& cell) { return finest_place(cell) <= last_place_of(cell.value()); }

/// Only the root of a difference that is 0 may still lack digits, and all of those are zeros.
Decimal printed(const Ball& cell, const std::string& name) {
  if (finest_place(cell) > -kLeastDecimals)
    throw Error(ExitCode::wrong_result,
                fmt::format("the result \"{}\" magnifies roundings too much for {} bits", name, kCarefulBits),
                "write it with fewer differences of nearly equal numbers");
  const Real value = cell.value();
  return Decimal::of(value, static_cast<int>(std::max<double>(last_place_of(value), finest_place(cell))))
      .shortest();
}

}  // namespace

Interpreter::Interpreter(const program::Analysis& analysis, const std::vector<ClearInput>& inputs,
                         std::size_t rows, mpfr_prec_t bits)
    : analysis_(&analysis),
      inputs_(inputs),
      rows_(rows),
      integers_(analysis, inputs, rows),
      scratch_(bits),
      values_(analysis.reals.size(), scratch_),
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
    const mpq_class one = 1;
    run({operand}, 0, rows_, [&](std::size_t /*row*/) { values_[id].add(values_[operand], one, scratch_); });
    values_[id].scale(one / rows_);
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
  Ball& value = values_[id];
  switch (node.kind) {
    case Kind::input:
      return value.assign(Decimal::unpack(inputs_[node.source].value(row)));
    case Kind::integer:
      return value.assign(mpq_class(integers_[node.source]));
    case Kind::linear:
      value.assign(node.constant);
      for (const Term& term : node.terms) value.add(values_[term.node], term.weight, scratch_);
      return;
    case Kind::product:
      value = values_[node.terms[0].node];
      for (const Term& term : std::span(node.terms).subspan(1)) value.multiply(values_[term.node]);
      return;
    case Kind::function:
      return (value = values_[node.terms[0].node]).apply(node.function);
    default:
      // An assumption that fails is refused later, and until then no value may grow without bound.
      (value = values_[node.terms[0].node]).clamp(node.range);
  }
}

Real Interpreter::scalar(Id id) {
  for_each_row({id}, 0, 1, [](std::size_t /*row*/) {});
  return values_[id].value();
}

std::optional<Ball> Interpreter::cell_of(const program::OutputColumn& output, std::size_t which) const {
  Ball cell = values_[output.reals[which]];
  if (output.real_denominators.empty()) return cell;
  const Real denominator = values_[output.real_denominators[which]].value();
  if (denominator == 0) return std::nullopt;
  cell.scale(1 / denominator.to_fraction());
  return cell;
}

Table Interpreter::outputs() {
  Table table = integers_.outputs();
  const bool is_summary = analysis_->summary_rows > 0;
  std::unique_ptr<Interpreter> careful;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const program::OutputColumn& output = analysis_->outputs[index];
    if (!output.spec.type.is_real()) continue;
    std::vector<Id> wanted = output.reals;
    wanted.insert(wanted.end(), output.real_denominators.begin(), output.real_denominators.end());
    const auto store = [&](std::size_t row) {
      const std::size_t which = is_summary ? row : 0;
      std::optional<Ball> cell = cell_of(output, which);
      if (cell && !has_all_digits(*cell)) {
        if (!careful) careful = std::make_unique<Interpreter>(*analysis_, inputs_, rows_, kCarefulBits);
        careful->for_each_row(wanted, is_summary ? 0 : row, 1, [](std::size_t /*row*/) {});
        cell.emplace(careful->cell_of(output, which).value());
      }
      store_bits(table.columns[index], row, 0, output.spec.type.bits,
                 (cell ? printed(*cell, output.spec.name) : Decimal::missing()).pack());
    };
    for_each_row(wanted, 0, is_summary ? 1 : rows_, store);
    for (std::size_t row = 1; row < analysis_->summary_rows; ++row) store(row);
  }
  return table;
}

}  // namespace hetool::real
