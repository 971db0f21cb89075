#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "bench/timing.h"
#include "commands.h"

/// From the command line of `bench` to the suites that it runs.
namespace hetool::cli {

struct Suite {
  std::string_view name;
  std::vector<bench::Timing> (*run)(const BenchArguments&, const kernels::Backend&);
};

[[nodiscard]] std::span<const Suite> all_suites();

/// Those that are named, or else the usual ones. Refuses a flag that none of them takes.
[[nodiscard]] std::vector<Suite> choose_suites(const BenchArguments& arguments);

}  // namespace hetool::cli
