#pragma once

#include <variant>

#include "compile/builtins.h"
#include "language/query/query.h"

namespace hetool {

constexpr std::size_t kMaxCircuitFileBytes = std::size_t{256} << 20;

/// A circuit as its file has it, which is rewritten before it runs under encryption.
struct Netlist {
  Circuit circuit;
};

/// What a user names as a circuit. A plain one, such as a built-in, runs just as it is.
using Computation = std::variant<Circuit, Netlist, program::Program>;

/// A netlist if it looks like one, and otherwise a program.
[[nodiscard]] Computation read_computation(const std::string& file_name, std::string bytes);

/// A built-in cipher or program. Refuses an unknown name, and a setting that it does not have.
[[nodiscard]] Computation builtin_computation(std::string_view name, const Settings& settings);

/// As parameters record it: a file's name without its folder.
[[nodiscard]] std::string name_of(const Computation& computation);

/// Null for a program, which becomes a circuit only once its inputs and the parameters are known.
[[nodiscard]] const Circuit* circuit_of(const Computation& computation);

/// The circuits that may stand for one that is not a program, by falling depth.
[[nodiscard]] std::vector<Circuit> alternatives_of(const Computation& computation);

/// Whether a column can feed an input that was declared with this type: a program's takes any numbers that
/// fit, and a circuit's any string or integer of as many bits.
[[nodiscard]] bool program_accepts(const ColumnType& declared, const ColumnType& found, const Range& range);
[[nodiscard]] bool circuit_accepts(const ColumnType& declared, const ColumnType& found);

}  // namespace hetool
