#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/timing.h"
#include "format/parameter_json.h"

/// What `bench` prints.
namespace hetool::cli {

[[nodiscard]] std::string machine_name();

[[nodiscard]] std::string table_heading(const kernels::Backend& backend);
[[nodiscard]] std::string suite_table(std::string_view suite, const std::vector<bench::Timing>& timings);

[[nodiscard]] format::Json describe_timing(std::string_view suite, const bench::Timing& timing);

}  // namespace hetool::cli
