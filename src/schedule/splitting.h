#pragma once

#include "drivers/ckks/schedule/schedule.h"

/// Shards run one schedule on different batches. Where it gives a row for each row, their results lie side by
/// side. Where it gives a summary, they are added up, so all that follows the totals has to be linear in
/// them, and only the first shard adds what is constant.
namespace hetool::plan {

/// Unless `paramgen` is told otherwise, a summary has room for the noise of so many shards.
constexpr std::size_t kDefaultShards = 16;

/// Why the work cannot be split, as the end of a sentence; or nothing.
[[nodiscard]] std::optional<std::string> problem_with_splitting(const Schedule& schedule);
[[nodiscard]] std::optional<std::string> problem_with_splitting(const reals::Schedule& schedule);

/// For the shards of a summary after the first.
void drop_constants(Schedule& schedule);
void drop_constants(reals::Schedule& schedule);

}  // namespace hetool::plan
