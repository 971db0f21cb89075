#include "engine/executor.h"

#include <algorithm>
#include <mutex>
#include <queue>

#include "base/error.h"
#include "base/parallel.h"

namespace hetool::engine {
namespace {

/// Each running step has its own scratch memory, so more threads than this share steps.
constexpr std::size_t kMostStepsAtOnce = 8;
/// How far past the oldest unfinished step another may start, for each step that may run.
constexpr std::size_t kLookAhead = 8;

class Executor {
 public:
  Executor(const StepGraph& steps, const schedule::Section& section, const Action& run, const Action& release,
           const Budget& budget)
      : steps_(steps),
        section_(section),
        run_(run),
        release_(release),
        budget_(budget),
        width_(std::min({current_threads(), budget.threads, kMostStepsAtOnce})),
        states_(section.last),
        oldest_unfinished_(section.first) {
    for (std::size_t step = section.first; step < section.last; ++step) {
      for (const std::size_t input : steps.inputs(step)) {
        if (input < section.first) continue;
        ++states_[step].missing_inputs;
        states_[input].readers.push_back(step);
        ++states_[input].unfinished_readers;
      }
      if (states_[step].missing_inputs == 0) ready_.push(step);
    }
  }

  void run_all() {
    {
      const std::scoped_lock lock(mutex_);
      start_ready_steps();
    }
    tasks_.wait();
    ensure(oldest_unfinished_ == section_.last, "every step has run");
  }

 private:
  struct State {
    std::vector<std::size_t> readers;
    std::size_t missing_inputs = 0;
    std::size_t unfinished_readers = 0;
    /// What it has of the budget, until its turn comes.
    std::size_t borrowed_limbs = 0;
    bool finished = false;
  };

  [[nodiscard]] std::size_t limbs_to_borrow(std::size_t step) const {
    return step == oldest_unfinished_ || budget_.step_limbs.empty() ? 0 : budget_.step_limbs[step];
  }

  /// A prepared key needs no input and is the largest of results, so it waits for its turn.
  [[nodiscard]] bool may_start(std::size_t step) const {
    return step < oldest_unfinished_ + (steps_.prepares_key(step) ? 1 : kLookAhead * width_) &&
           limbs_to_borrow(step) <= budget_.limbs;
  }

  void start_ready_steps() {
    while (running_ < width_ && !ready_.empty() && may_start(ready_.top())) {
      budget_.limbs -= states_[ready_.top()].borrowed_limbs = limbs_to_borrow(ready_.top());
      tasks_.start(ready_.top());
      ready_.pop();
      ++running_;
    }
  }

  void finish(std::size_t step) {
    const std::scoped_lock lock(mutex_);
    --running_;
    states_[step].finished = true;
    for (const std::size_t input : steps_.inputs(step))
      if (input >= section_.first && --states_[input].unfinished_readers == 0) release_(input);
    for (const std::size_t reader : states_[step].readers)
      if (--states_[reader].missing_inputs == 0) ready_.push(reader);
    while (oldest_unfinished_ < section_.last && states_[oldest_unfinished_].finished)
      if (++oldest_unfinished_ < section_.last) budget_.limbs += states_[oldest_unfinished_].borrowed_limbs;
    start_ready_steps();
  }

  const StepGraph& steps_;
  schedule::Section section_;
  const Action& run_;
  const Action& release_;
  /// What is left of it.
  Budget budget_;
  std::size_t width_;

  std::mutex mutex_;
  std::vector<State> states_;
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready_;
  std::size_t running_ = 0;
  std::size_t oldest_unfinished_;
  TaskGroup tasks_{[this](std::size_t step) {
    run_(step);
    finish(step);
  }};
};

}  // namespace

void execute(const StepGraph& steps, const schedule::Section& section, const Action& run,
             const Action& release, const Budget& budget) {
  Executor(steps, section, run, release, budget).run_all();
}

}  // namespace hetool::engine
