#pragma once

#include "circuit/netlist/network.h"

namespace hetool::netlist {

struct NamedBit {
  std::string name;
  std::size_t line = 0;
  Operand value;
};

/// Refuses no bits at all, and too many. `side` is "input" or "output".
void check_port_bits(const Source& source, std::size_t line, std::size_t bits, std::string_view side);

/// Makes a column `a` of a[i], a[i + 1], ..., and a bool of any other name. Columns come in the order of
/// their first mention.
[[nodiscard]] std::vector<NetPort> group_into_columns(const Source& source, const std::vector<NamedBit>& bits,
                                                      std::string_view side);

}  // namespace hetool::netlist
