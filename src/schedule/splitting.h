#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "schedule/steps.h"

/// Shards run one schedule on different batches. Where it gives a row for each row, their results lie side by
/// side. Where it gives a summary, they are added up, so all that follows the totals has to be linear in
/// them, and only the first shard adds what is constant.
namespace hetool::schedule {

/// For each step, whether a total goes into it.
template <typename AnyStep>
std::vector<bool> follows_totals(const std::vector<AnyStep>& steps) {
  std::vector<bool> follows;
  follows.reserve(steps.size());
  for (const AnyStep& step : steps)
    follows.push_back(step.accumulates() || std::ranges::any_of(step.inputs, [&follows](std::size_t input) {
                        return follows[input];
                      }));
  return follows;
}

/// Why the work cannot be split, as the end of a sentence; or nothing. `Factor` is the operation that makes a
/// value ready for a product.
template <typename Factor, typename AnySchedule>
std::optional<std::string> problem_with_splitting(const AnySchedule& schedule) {
  const std::vector<bool> follows = follows_totals(schedule.steps);
  for (const Section& section : schedule.sections)
    for (std::size_t index = section.first; index < section.last; ++index) {
      const auto& step = schedule.steps[index];
      if (std::ranges::none_of(step.inputs, [&follows](std::size_t input) { return follows[input]; }))
        continue;
      if (section.each_batch) return "uses an aggregate row by row, which no shard knows by itself";
      if (std::holds_alternative<Factor>(step.operation))
        return "multiplies aggregates, as a variance does, so the results of shards would not add up";
    }
  return std::nullopt;
}

}  // namespace hetool::schedule
