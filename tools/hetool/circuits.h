#pragma once

#include <string>
#include <vector>

#include "compile/computation.h"
#include "os/input_file.h"

/// How the subcommands find the circuit that the command line names.
namespace hetool::cli {

/// As in messages and parameters: the name of a program that stands on the command line.
constexpr const char* kInlineName = "-e";

/// A file of that name comes before a built-in circuit.
[[nodiscard]] bool names_builtin(const std::string& name);

/// A built-in circuit with these settings, or a file.
[[nodiscard]] compile::Computation open_circuit(const std::string& name, const BuiltinOptions& settings);
[[nodiscard]] compile::Computation parse_inline(const std::string& text);

/// By its name or its first bytes.
[[nodiscard]] bool looks_like_circuit(os::InputFile& file);
[[nodiscard]] compile::Computation read_circuit(os::InputFile& file);

/// Refuses settings that none of these circuits could take.
void require_builtin_for(const BuiltinOptions& settings, const std::vector<std::string>& names);

}  // namespace hetool::cli
