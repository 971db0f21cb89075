#pragma once

#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "os/input_file.h"
#include "params/parameters.h"

namespace hetool::format {

using Json = nlohmann::ordered_json;

/// The one that is written, of parameter files and of the container alike.
constexpr std::uint32_t kFormatVersion = 2;
constexpr std::size_t kMaxParameterBytes = std::size_t{4} << 20;
/// The keys that only report, and whether each is an object.
constexpr std::array<std::pair<const char*, bool>, 5> kReports{
    {{"log2_qp", false}, {"spare_depth", false}, {"security", true}, {"sizes", true}, {"expected", true}}};

/// Refuses a version that this release cannot read.
void check_format_version(std::uint64_t version, const std::string& origin);

/// The parameters, with the figures that follow from them alone.
[[nodiscard]] Json parameters_to_json(const Parameters& parameters);
[[nodiscard]] Json columns_to_json(const std::vector<ColumnSpec>& columns);

/// Validates in full. Of the keys that only report, such as `security`, it checks the form and believes
/// nothing.
[[nodiscard]] Parameters parse_parameters(std::string_view text, const std::string& origin);

/// Whether the file starts as a JSON object does.
[[nodiscard]] bool starts_as_json(os::InputFile& file);
[[nodiscard]] Parameters read_parameters(os::InputFile& file);
/// A file that `read_parameters` has accepted, just as it stands.
[[nodiscard]] Json stated_json(os::InputFile& file);

}  // namespace hetool::format
