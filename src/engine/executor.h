#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "schedule/steps.h"

namespace hetool::engine {

/// What the executor needs to know of the steps of any scheme, to which it keeps a reference.
struct StepGraph {
  template <typename Step>
  // NOLINTNEXTLINE(google-explicit-constructor): it is a view.
  StepGraph(const std::vector<Step>& steps)
      : inputs([&steps](std::size_t step) { return std::span(steps[step].inputs); }),
        prepares_key([&steps](std::size_t step) { return steps[step].prepares_key(); }) {}

  std::function<std::span<const std::size_t>(std::size_t)> inputs;
  std::function<bool(std::size_t)> prepares_key;
};

/// What steps may take beyond what they would if they ran one after the other.
struct Budget {
  std::size_t threads = std::numeric_limits<std::size_t>::max();
  /// For all the steps that have started before their turn.
  std::size_t limbs = 0;
  /// What each takes of that. Empty for no limit.
  std::span<const std::size_t> step_limbs;
};

using Action = std::function<void(std::size_t step)>;

/// Calls `run` for each step of a section once its inputs are done, on all threads, and `release` for each
/// once the last reader of its result in the section is done. The steps before the section are done already.
///
/// Steps start nearly in order, which keeps as few results alive as the schedule intends. Threads that find
/// no step take up limbs of the running ones.
void execute(const StepGraph& steps, const schedule::Section& section, const Action& run,
             const Action& release, const Budget& budget = {});

}  // namespace hetool::engine
