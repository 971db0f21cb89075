#pragma once

#include <string>

#include "format/header_reader.h"
#include "format/parameter_json.h"

/// Turns the files of format version 1 into today's model as they are read. No other code knows of them.
namespace hetool::format {

/// Adds the keys that version 2 has gained, with the values that version 1 implies.
void upgrade_parameters(Json& file, const std::string& origin);

[[nodiscard]] Header read_version_1(HeaderReader& reader);

}  // namespace hetool::format
