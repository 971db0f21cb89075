#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "circuit/builtin_options.h"
#include "language/analysis/analysis.h"
#include "language/graph/graph.h"

/// The built-in programs `stats`, `linreg` and `logreg`, which take every column that they are given.
namespace hetool::language {

constexpr std::array<std::string_view, 3> kStatisticsNames{"stats", "linreg", "logreg"};

[[nodiscard]] bool names_statistics(std::string_view name);
[[nodiscard]] bool has_setting(std::string_view name, std::string_view setting);
/// Refuses a setting that it does not have, and one that it lacks.
[[nodiscard]] Query statistics_program(std::string_view name, const BuiltinOptions& settings);

/// `inputs` has the value of each input of the analysis. A label is the first.
void add_statistics(Analysis& analysis, const Statistics& statistics, const std::vector<Value>& inputs,
                    const Catalog& catalog);

}  // namespace hetool::language
