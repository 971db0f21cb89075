#pragma once

#include <functional>

#include "plan/schedule.h"

namespace hetool::runtime {

/// Calls `run` for each step of a section once its inputs are done, on all threads, and `release` for each
/// once the last reader of its result in the section is done. The steps before the section are done already.
///
/// Steps start nearly in order, which keeps as few results alive as the schedule intends. Threads that find
/// no step take up limbs of the running ones.
void execute(const std::vector<plan::Step>& steps, const plan::Section& section,
             const std::function<void(std::size_t)>& run, const std::function<void(std::size_t)>& release);

}  // namespace hetool::runtime
