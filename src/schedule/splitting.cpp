#include "schedule/splitting.h"

#include <algorithm>

namespace hetool::plan {
namespace {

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

/// `Factor` is the operation that makes a value ready for a product.
template <typename Factor, typename AnySchedule>
std::optional<std::string> find_problem(const AnySchedule& schedule) {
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

}  // namespace

std::optional<std::string> problem_with_splitting(const Schedule& schedule) {
  return find_problem<op::Lift>(schedule);
}

std::optional<std::string> problem_with_splitting(const reals::Schedule& schedule) {
  return find_problem<reals::op::Prepare>(schedule);
}

void drop_constants(Schedule& schedule) {
  for (const Section& section : schedule.sections)
    for (std::size_t index = section.first; index < section.last && !section.each_batch; ++index)
      if (auto* sum = std::get_if<op::Sum>(&schedule.steps[index].operation)) sum->plain = {Gate::Kind::sum};
}

void drop_constants(reals::Schedule& schedule) {
  // Here a constant may also serve the batches, so it is dropped where it meets a total.
  const std::vector<bool> follows = follows_totals(schedule.steps);
  for (std::size_t index = 0; index < schedule.steps.size(); ++index) {
    reals::Step& step = schedule.steps[index];
    if (auto* store = std::get_if<reals::op::Store>(&step.operation)) store->is_zero = !follows[index];
    auto* combine = std::get_if<reals::op::Combine>(&step.operation);
    if (combine == nullptr || !follows[index]) continue;
    combine->constant = 0;
    for (std::size_t term = 0; term < combine->weights.size(); ++term)
      if (!follows[step.inputs[term]]) combine->weights[term] = 0;
  }
}

}  // namespace hetool::plan
