#include "format/folding.h"

#include <algorithm>
#include <bit>

namespace hetool::format {

std::vector<ColumnWire> wires_by_name(const Header& table) {
  std::vector<std::pair<std::string, std::size_t>> names;
  names.reserve(table.columns.size());
  for (const StoredColumn& column : table.columns)
    names.emplace_back(fold_name(column.spec.name), names.size());
  std::ranges::sort(names);
  std::vector<ColumnWire> wires;
  for (const auto& [name, column] : names)
    for (std::size_t wire = 0; wire < table.parameters.ciphertexts(table.columns[column]); ++wire)
      wires.push_back({column, wire});
  return wires;
}

std::size_t fold_for(const Parameters& parameters, std::size_t rows, std::size_t wires) {
  constexpr std::size_t kLeastSaving = 8;
  const std::size_t room = std::bit_floor(parameters.slots() / (2 * rows));
  if (parameters.keys().moves.empty() || room < kLeastSaving) return 1;
  return std::min({room, std::bit_ceil(wires), kMostFoldedWires});
}

}  // namespace hetool::format
