#pragma once

#include "circuit/circuit.h"
#include "circuit/netlist/source.h"

namespace hetool::netlist {

/// Bristol Fashion, or the older format with two inputs and one output.
[[nodiscard]] Circuit read_bristol(const Source& source);
/// The file's first model, with those that it uses flattened into it.
[[nodiscard]] Circuit read_blif(const Source& source);
/// ASCII or binary (Biere 2007).
[[nodiscard]] Circuit read_aiger(const Source& source);

}  // namespace hetool::netlist
