#include "language/analysis/summary_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace hetool::language {
namespace {

using NodeKind = Node::Kind;

constexpr std::size_t kLongestCellText = 120;
/// A cell that is whole has to round to its value with room to spare.
constexpr double kWholeCellError = 0.25;
/// Below it, the noise in the slots that hold no row would set the scale.
constexpr double kAmpleRows = 64;

std::vector<NodeId> nodes_of(const OutputColumn& output) {
  std::vector<NodeId> nodes = output.values;
  nodes.insert(nodes.end(), output.denominators.begin(), output.denominators.end());
  return nodes;
}

/// The sum over a table of one row is that row, so there a real above the aggregates may be one of each row.
bool is_above_aggregates(const Node& node) {
  if (node.is_real) return node.kind != NodeKind::mean && node.kind != NodeKind::input;
  return !node.per_row && (node.kind == NodeKind::linear || node.kind == NodeKind::product);
}

/// The nodes from the outputs down to the aggregates, rising. With `only_exact`, those of the exact outputs.
std::set<NodeId> nodes_from_aggregates(const Analysis& analysis, bool only_exact = false) {
  std::set<NodeId> nodes;
  for (const OutputColumn& output : analysis.outputs)
    if (!only_exact || !output.spec.type.is_real())
      for (const NodeId id : nodes_of(output)) nodes.insert(id);
  // Operands come before their node, so the set grows only ahead of this walk.
  for (auto id = nodes.end(); id != nodes.begin();)
    if (const Node& node = analysis.graph[*--id]; is_above_aggregates(node))
      for (const Term& term : node.terms) nodes.insert(term.node);
  return nodes;
}

/// By the call that first needed it.
std::string describe(const Graph& graph, NodeId id) {
  const Query& query = graph.query();
  if (!graph[id].encrypted) return "a public number";
  if (graph[id].per_row) return "a total over the table's one row";
  if (query.text.empty()) return "the means of each column and of its square";
  const std::string_view rest =
      std::string_view(query.text).substr(std::min(graph[id].place, query.text.size()), kLongestCellText);
  std::size_t length = 0;
  for (int depth = 0; length < rest.size();) {
    depth += rest[length] == '(' ? 1 : 0;
    if (rest[length++] == ')' && --depth == 0) break;
  }
  return fmt::format("the total over rows for {}", rest.substr(0, length));
}

Formula::Operation operation_for(const Node& node, const std::map<NodeId, std::size_t>& numbers) {
  using Kind = Formula::Operation::Kind;
  Formula::Operation operation{.kind = node.kind == NodeKind::product    ? Kind::product
                                       : node.kind == NodeKind::function ? Kind::function
                                                                         : Kind::sum,
                               .constant = node.constant,
                               .function = node.function};
  for (const Term& term : node.terms) operation.terms.emplace_back(numbers.at(term.node), term.factor);
  return operation;
}

/// `numbers` has the cells, and `computed` the other nodes, rising.
Finish finish_for(const Analysis& analysis, std::map<NodeId, std::size_t> numbers,
                  const std::vector<NodeId>& computed) {
  Formula formula;
  const std::size_t cells = std::max<std::size_t>(numbers.size(), 1);
  for (const NodeId id : computed) {
    numbers[id] = cells + formula.operations.size();
    formula.operations.push_back(operation_for(analysis.graph[id], numbers));
  }
  Finish finish{.is_summary = true};
  for (const OutputColumn& output : analysis.outputs) {
    finish.names.push_back(output.spec.name);
    Formula::Result& result = formula.results.emplace_back(Formula::Result{output.spec.type});
    for (const NodeId id : output.values) result.values.push_back(numbers.at(id));
    for (const NodeId id : output.denominators) result.denominators.push_back(numbers.at(id));
  }
  finish.formula = std::move(formula);
  return finish;
}

OutputColumn& replace_outputs(Analysis& analysis, const std::vector<Value>& cells, Finish finish) {
  const std::size_t most = cells[0].real ? kMaxRealCells : kMaxCells;
  if (cells.size() > most)
    throw Error(ExitCode::bad_input,
                fmt::format("{} would open {} numbers, and the limit is {}", analysis.graph.query().origin,
                            cells.size(), most),
                "give it fewer columns or groups");
  const std::size_t place = analysis.outputs.empty() ? 0 : analysis.outputs[0].place;
  analysis.outputs.clear();
  analysis.summary_rows = cells.size();
  analysis.finish = std::move(finish);
  return analysis.add_output("cell", place, cells);
}

void open_exact_cells(Analysis& analysis, const std::vector<WantedCell>& cells, Finish finish) {
  std::vector<Value> values;
  for (const WantedCell& cell : cells) {
    values.push_back({cell.node});
    finish.cells.push_back({cell.text});
  }
  replace_outputs(analysis, values, std::move(finish));
}

}  // namespace

bool can_open(const Analysis& analysis) {
  return analysis.summary_rows > 0 && !analysis.finish &&
         std::ranges::all_of(analysis.outputs, [](const OutputColumn& output) {
           const ColumnType& type = output.spec.type;
           return output.guard == 0 && type.modulus == 0 &&
                  (type.bits <= kMaxIntegerBits || type.is_fraction());
         });
}

bool ends_in_functions(const Analysis& analysis) {
  return can_open(analysis) && std::ranges::any_of(nodes_from_aggregates(analysis), [&](NodeId id) {
           const Node& node = analysis.graph[id];
           return node.kind == NodeKind::function && (node.encrypted || node.is_deferred);
         });
}

bool has_deferred_outputs(const Analysis& analysis) {
  return std::ranges::any_of(analysis.outputs, [&](const OutputColumn& output) {
    return std::ranges::any_of(output.values, [&](NodeId id) { return analysis.graph[id].is_deferred; });
  });
}

void open_outputs(Analysis& analysis, std::size_t slots, const mpz_class& capacity) {
  if (!can_open(analysis) || analysis.has_reals()) return;
  std::map<NodeId, std::size_t> numbers;
  std::vector<WantedCell> cells;
  std::vector<NodeId> nodes;
  for (const OutputColumn& output : analysis.outputs)
    for (const std::vector<NodeId>* part : {&output.values, &output.denominators}) {
      const char* role = !output.spec.type.is_fraction() ? ""
                         : part == &output.values        ? "the numerator of "
                                                         : "the denominator of ";
      for (const NodeId id : *part)
        if (numbers.try_emplace(id, cells.size()).second)
          cells.push_back({nodes.emplace_back(id), role + output.spec.name});
    }
  const Range range = analysis.range_of(nodes);
  if (cells.size() <= std::min(slots, kMaxCells) && range.size() <= capacity &&
      range.type().bits <= kMaxIntegerBits)
    open_exact_cells(analysis, cells, finish_for(analysis, std::move(numbers), {}));
}

void open_aggregates(Analysis& analysis, bool on_reals) {
  const Graph& graph = analysis.graph;
  const std::set<NodeId> exact = nodes_from_aggregates(analysis, true);
  std::map<NodeId, std::size_t> numbers;
  std::vector<WantedCell> cells;
  std::vector<NodeId> computed;
  for (const NodeId id : nodes_from_aggregates(analysis)) {
    if (is_above_aggregates(graph[id])) {
      computed.push_back(id);
      continue;
    }
    numbers[id] = cells.size();
    auto& [unit, limit] = cells.emplace_back(WantedCell{id, describe(graph, id)}).tolerance;
    unit *= std::max(1.0, kAmpleRows / graph[graph.count()].range.highest.get_d());
    if (exact.contains(id))
      limit = std::min(limit, kWholeCellError / graph[id].bounds().radius().to_double());
    on_reals = on_reals || graph[id].is_real;
  }
  // A result has a row, even where all has folded to constants.
  if (cells.empty()) cells.push_back({graph.one(), describe(graph, graph.one())});
  on_reals = on_reals || std::ranges::any_of(analysis.inputs, [](const InputColumn& input) {
               return input.spec.type.is_real();
             });
  (on_reals ? open_real_cells : open_exact_cells)(analysis, cells,
                                                  finish_for(analysis, std::move(numbers), computed));
}

void open_real_cells(Analysis& analysis, const std::vector<WantedCell>& cells, Finish finish) {
  Graph& graph = analysis.graph;
  std::vector<Value> values;
  for (const auto& [id, text, tolerance] : cells) {
    const Interval range = graph[id].bounds();
    const mpq_class centre = short_fraction(range.centre()).value_or(0);
    const mpq_class radius = std::max<Real>(range.radius() * (1 + 0x1p-100), 0x1p-1000).to_fraction();
    finish.cells.push_back({text, centre, radius, !graph[id].is_real});
    values.push_back({.node = graph.real_linear({{graph[id].is_real ? id : graph.to_real(id), 1 / radius}},
                                                -centre / radius),
                      .real = Interval{-1, 1}});
  }
  OutputColumn& column = replace_outputs(analysis, values, std::move(finish));
  column.spec.type = ColumnType::real({-1}, {1});
  for (const WantedCell& cell : cells) column.tolerances.push_back(cell.tolerance);
}

}  // namespace hetool::language
