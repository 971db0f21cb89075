#pragma once

#include "circuit/circuit.h"

namespace hetool::test {

inline ColumnSpec bits_column(const std::string& name, std::size_t bits = 1) {
  return {name, bits == 1 ? ColumnType{} : ColumnType{ColumnType::Kind::unsigned_integer, bits}};
}

/// y, multiplied by the same x `count` times.
inline Circuit repeated_product(std::size_t count) {
  Circuit circuit("repeated product");
  const Wire x = circuit.add_input(bits_column("x"))[0];
  Wire y = circuit.add_input(bits_column("y"))[0];
  for (std::size_t step = 0; step < count; ++step) y = circuit.add_product(y, x);
  circuit.add_output({bits_column("y"), {y}});
  return circuit;
}

}  // namespace hetool::test
