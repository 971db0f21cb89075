#pragma once

#include <cstddef>

namespace hetool::netlist {

/// A gate of k > 2 operands counts as k - 1.
constexpr std::size_t kMaxGates = std::size_t{1} << 21;
constexpr std::size_t kMaxWires = std::size_t{1} << 22;
/// The most bits of all inputs together, and of all outputs.
constexpr std::size_t kMaxPortBits = std::size_t{1} << 16;
constexpr std::size_t kMaxCoverInputs = 1024;
constexpr std::size_t kMaxModels = std::size_t{1} << 16;
/// The longest name of a wire or a model in BLIF. Each copy of a model looks its names up again.
constexpr std::size_t kMaxWireNameBytes = std::size_t{1} << 14;
/// Enough for a MAND of all gates.
constexpr std::size_t kMaxWordsInLine = 4 * kMaxGates;

}  // namespace hetool::netlist
