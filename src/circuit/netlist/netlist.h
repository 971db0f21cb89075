#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "circuit/circuit.h"

namespace hetool::netlist {

enum class Format { bristol, blif, aiger };

/// By content, or else by extension. Nothing for a file that is no netlist.
[[nodiscard]] std::optional<Format> recognise(std::string_view file_name, std::string_view bytes);

/// The circuit on bits as it is written, named after the file.
[[nodiscard]] Circuit read(Format format, const std::string& file_name, std::string_view bytes);

}  // namespace hetool::netlist
