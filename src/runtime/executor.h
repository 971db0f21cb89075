#pragma once

#include <functional>

#include "plan/schedule.h"

namespace hetool::runtime {

/// Calls `run` for each step once its inputs are done, on all threads, and `release` for each step once the
/// last reader of its result is done.
///
/// Steps start nearly in order, which keeps as few results alive as the schedule intends. Threads that find
/// no step take up limbs of the running ones.
void execute(const std::vector<plan::Step>& steps, const std::function<void(std::size_t)>& run,
             const std::function<void(std::size_t)>& release);

}  // namespace hetool::runtime
