#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "circuit/builtin_options.h"
#include "language/analysis/analysis.h"
#include "language/graph/graph.h"

/// The built-in programs `stats` and `logreg`, which take every column that they are given.
namespace hetool::language {

constexpr std::array<std::string_view, 2> kStatisticsNames{"stats", "logreg"};

[[nodiscard]] bool names_statistics(std::string_view name);
/// Refuses a setting that it does not have, and one that it lacks.
[[nodiscard]] Query statistics_program(std::string_view name, const BuiltinOptions& settings);

/// `columns` has the value of each input of the analysis. For `logreg` the first is the label.
void add_statistics(Analysis& analysis, const Statistics& statistics, const std::vector<NodeId>& columns);

}  // namespace hetool::language
