#pragma once

#include <mutex>

#include "plan/forecast.h"
#include "runtime/common.h"
#include "runtime/executor.h"

namespace hetool::runtime {

/// Takes a schedule of any scheme through its sections and batches, and keeps each result only while it is
/// needed. It keeps references to its arguments.
template <typename Step, typename Value>
class Walker {
 public:
  /// `passes` is how often `run` will be called.
  Walker(const std::vector<Step>& steps, const std::vector<plan::Section>& sections,
         const plan::Forecast& forecast, std::size_t batches, std::size_t passes, const Progress& progress)
      : steps_(steps),
        sections_(sections),
        forecast_(forecast),
        batches_(batches),
        progress_(progress),
        values_(steps.size()),
        last_readers_(steps.size()) {
    for (std::size_t step = 0; step < steps.size(); ++step)
      for (const std::size_t input : steps[step].inputs) last_readers_[input] = step;
    for (const plan::Section& section : sections)
      for (std::size_t step = section.first; step < section.last; ++step)
        total_cost_ += forecast.step_costs[step] * static_cast<double>(runs_of(section) * passes);
  }

  /// `make_batch` takes a section and the index of a batch, and gives its domain. Beside the operations, that
  /// has `accumulate(total, term)`.
  template <typename MakeBatch>
  void run(MakeBatch make_batch) {
    for (const plan::Section& section : sections_) {
      for (std::size_t index = 0; index < runs_of(section); ++index)
        run_batch(section, index, make_batch(section, index));
      for (std::size_t step = 0; step < section.last; ++step)
        if (last_readers_[step] < section.last) values_[step] = {};
    }
  }

 private:
  [[nodiscard]] std::size_t runs_of(const plan::Section& section) const {
    return section.each_batch ? batches_ : 1;
  }

  template <typename Batch>
  void run_batch(const plan::Section& section, std::size_t index, const Batch& batch) {
    const auto is_kept = [&](std::size_t step) {
      return section.each_batch && forecast_.keeps_keys && steps_[step].prepares_key();
    };
    const auto run = [&](std::size_t step) {
      if (index == 0 || !is_kept(step)) {
        Value result = plan::apply(steps_[step], batch, values_);
        if (index > 0 && steps_[step].accumulates())
          batch.accumulate(values_[step], result);
        else
          values_[step] = std::move(result);
      }
      const std::scoped_lock lock(progress_mutex_);
      progress_((spent_ += forecast_.step_costs[step]) / total_cost_);
    };
    execute(steps_, section, run, [&](std::size_t step) {
      if (last_readers_[step] < section.last && !is_kept(step)) values_[step] = {};
    });
  }

  const std::vector<Step>& steps_;
  const std::vector<plan::Section>& sections_;
  const plan::Forecast& forecast_;
  std::size_t batches_;

  const Progress& progress_;
  std::mutex progress_mutex_;
  double total_cost_ = 0;
  double spent_ = 0;

  std::vector<Value> values_;
  std::vector<std::size_t> last_readers_;
};

}  // namespace hetool::runtime
