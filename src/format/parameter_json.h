#pragma once

#include <nlohmann/json_fwd.hpp>

#include "os/input_file.h"
#include "params/parameters.h"

namespace hetool::io {

using Json = nlohmann::ordered_json;

/// The latest, of parameter files and of the container alike.
constexpr std::uint32_t kFormatVersion = 2;
constexpr std::size_t kMaxParameterBytes = std::size_t{4} << 20;

/// Refuses a version that this release cannot read.
void check_format_version(std::uint64_t version, const std::string& origin);

/// The lowest that can hold them.
[[nodiscard]] std::uint32_t format_version_of(const ParameterSpec& spec);

/// The parameters, with the figures that follow from them alone.
[[nodiscard]] Json parameters_to_json(const Parameters& parameters);
[[nodiscard]] Json columns_to_json(const std::vector<ColumnSpec>& columns);

/// Validates in full. Of the keys that only report, such as `security`, it checks the form and believes
/// nothing.
[[nodiscard]] Parameters parse_parameters(std::string_view text, const std::string& origin);
/// Whether the file starts as a JSON object does.
[[nodiscard]] bool starts_as_json(InputFile& file);
[[nodiscard]] Parameters read_parameters(InputFile& file);

}  // namespace hetool::io
