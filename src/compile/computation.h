#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "circuit/builtin_options.h"
#include "circuit/circuit.h"
#include "language/analysis/analysis.h"
#include "language/query/query.h"

namespace hetool::compile {

constexpr std::size_t kMaxCircuitFileBytes = std::size_t{256} << 20;

/// A circuit as its file has it, which is rewritten before it runs under encryption.
struct Netlist {
  Circuit circuit;
};

/// What a user names as a circuit. A plain one, such as a built-in, runs just as it is.
using Computation = std::variant<Circuit, Netlist, language::Query>;

/// A netlist if it looks like one, and otherwise a program.
[[nodiscard]] Computation read_computation(const std::string& file_name, std::string bytes);

[[nodiscard]] BuiltinOptions parse_settings(const std::vector<std::string>& assignments);
[[nodiscard]] bool is_builtin(std::string_view name);
/// The one spelling of a built-in, as parameters record it: SIMON-64/128 is simon64-128.
[[nodiscard]] std::string builtin_name(std::string_view name);
/// One of the ciphers. Refuses an unknown name, and a setting that the circuit does not have.
[[nodiscard]] Circuit builtin_circuit(std::string_view name, const BuiltinOptions& settings);
/// A built-in cipher or program. Refuses an unknown name, and a setting that it does not have.
[[nodiscard]] Computation builtin_computation(std::string_view name, const BuiltinOptions& settings);

/// Those of the settings that this built-in has. One that none of `names` has stays, to be refused.
[[nodiscard]] BuiltinOptions settings_for(std::string_view name, BuiltinOptions settings,
                                          const std::vector<std::string>& names);

/// For reports: a file's name without its folder.
[[nodiscard]] std::string name_of(const Computation& computation);

/// Null for a program, which becomes a circuit only once its inputs and the parameters are known.
[[nodiscard]] const Circuit* circuit_of(const Computation& computation);

/// Null unless it is `stats` or a regression.
[[nodiscard]] const language::Statistics* statistics_of(const Computation& computation);

/// The circuits that may stand for one that is not a program, by falling depth.
[[nodiscard]] std::vector<Circuit> alternatives_of(const Computation& computation);

/// The columns that a computation may read, before any table is known.
struct WantedColumns {
  /// Those whose types it states come last.
  std::vector<std::string> names;
  /// It takes every column of numbers besides.
  bool takes_numbers = false;
};
[[nodiscard]] WantedColumns columns_wanted_by(const Computation& computation);
/// Those whose types it states. `modulus` is that of the type `mod`.
[[nodiscard]] std::vector<ColumnSpec> declared_inputs(const Computation& computation, Word modulus);

/// Whether a column can feed an input that was declared with this type: a query's takes any numbers that fit,
/// and a circuit's any string or integer of as many bits.
[[nodiscard]] bool accepts(const Computation& computation, const ColumnType& declared,
                           const language::InputColumn& column);

}  // namespace hetool::compile
