#include <algorithm>

#include "language/analysis/analysis.h"

namespace hetool::language {

void open_as_cells(Analysis& analysis, std::size_t slots, const mpz_class& capacity) {
  Finish finish{.is_summary = true};
  if (analysis.summary_rows > 1) finish.keys = {std::vector<Constant>(analysis.summary_rows)};
  std::vector<NodeId> nodes;
  for (const OutputColumn& output : analysis.outputs) {
    const ColumnType& type = output.spec.type;
    if (type.modulus != 0 || type.is_real() || (type.bits > kMaxIntegerBits && !type.is_fraction())) return;
    finish.names.push_back(output.spec.name);
    finish.types.push_back(type);
    finish.columns.push_back({.kind = Expression::Kind::aggregate, .aggregate = finish.opens.size()});
    for (const std::vector<NodeId>* part : {&output.values, &output.denominators}) {
      if (part->empty()) continue;
      const char* role = !type.is_fraction()      ? ""
                         : part == &output.values ? "the numerator of "
                                                  : "the denominator of ";
      finish.opens.push_back({.kind = Opened::Kind::sum,
                              .text = role + output.spec.name,
                              .first_cell = nodes.size(),
                              .width = 1});
      nodes.insert(nodes.end(), part->begin(), part->end());
    }
  }
  const Range range = analysis.range_of(nodes);
  if (nodes.size() > std::min(slots, kMaxCells) || range.size() > capacity ||
      range.type().bits > kMaxIntegerBits)
    return;

  std::vector<Value> cells;
  cells.reserve(nodes.size());
  for (const NodeId node : nodes) cells.push_back({node});
  const std::size_t place = analysis.outputs[0].place;
  analysis.outputs.clear();
  analysis.summary_rows = cells.size();
  analysis.add_output("cell", place, cells);
  analysis.finish = std::move(finish);
}

}  // namespace hetool::language
