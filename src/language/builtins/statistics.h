#pragma once

#include <array>

#include "compile/builtins.h"
#include "language/analysis/analysis.h"

/// The built-in programs `stats` and `logreg`, which take every column that they are given.
namespace hetool::program {

constexpr std::array<std::string_view, 2> kStatisticsNames{"stats", "logreg"};

[[nodiscard]] bool names_statistics(std::string_view name);
/// Refuses a setting that it does not have, and one that it lacks.
[[nodiscard]] Program statistics_program(std::string_view name, const Settings& settings);

/// `columns` has the value of each input of the analysis. For `logreg` the first is the label.
void add_statistics(Analysis& analysis, const Statistics& statistics, const std::vector<real::Id>& columns);

}  // namespace hetool::program
