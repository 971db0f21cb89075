#pragma once

#include <mutex>
#include <vector>

#include "engine/executor.h"
#include "engine/run.h"

namespace hetool::engine {

/// Takes a schedule of any scheme through its sections and batches, and keeps each result only while it is
/// needed. It keeps references to its arguments.
template <typename Step, typename Value>
class Walker {
 public:
  Walker(const std::vector<Step>& steps, const std::vector<schedule::Section>& sections, const Run& run)
      : steps_(steps), sections_(sections), run_(run), values_(steps.size()), last_readers_(steps.size()) {
    // Memory to spare goes first to prepared keys, and then to steps that start before their turn.
    const std::size_t spare = run.memory.spare_bytes() / (run.parameters().shape().length() * sizeof(Word));
    const std::size_t for_keys = run_.forecast.peak_limbs - run_.forecast.least_limbs;
    keeps_keys_ = run_.forecast.keeps_keys && for_keys <= spare;
    budget_ = {run.memory.threads(), spare - (keeps_keys_ ? for_keys : 0), run_.forecast.step_limbs};

    for (std::size_t step = 0; step < steps.size(); ++step)
      for (const std::size_t input : steps[step].inputs) last_readers_[input] = step;
    for (const schedule::Section& section : sections)
      for (std::size_t step = section.first; step < section.last; ++step)
        total_cost_ += run_.forecast.step_costs[step] *
                       static_cast<double>(runs_of(section) * run.destination.header().plain_primes());
  }

  /// Call it once for each plaintext prime. `make_batch` takes a section and the index of a batch, and gives
  /// its domain. Beside the operations, that has `accumulate(total, term)`.
  template <typename MakeBatch>
  void run(std::size_t plain_prime, MakeBatch make_batch) {
    const Destination::Position start = run_.destination.start();
    for (std::size_t number = 0; number < sections_.size(); ++number) {
      const schedule::Section& section = sections_[number];
      if (plain_prime < start.plain_prime) {
        skip(section, runs_of(section));
        continue;
      }
      const std::size_t first = section.each_batch ? run_.destination.batches().first : 0;
      // What runs just once is done again from the totals, since only those are recorded.
      const bool is_begun = section.each_batch && plain_prime == start.plain_prime && number <= start.section;
      const std::size_t done = !is_begun ? 0 : number < start.section ? runs_of(section) : start.batches;
      if (done > 0) restore(section, done, make_batch(section, first));
      for (std::size_t index = done; index < runs_of(section); ++index) {
        run_batch(section, index == done, index > 0, make_batch(section, first + index));
        if (section.each_batch) run_.destination.record({plain_prime, number, index + 1}, totals_of(section));
      }
      for (std::size_t step = 0; step < section.last; ++step)
        if (last_readers_[step] < section.last) values_[step] = {};
    }
  }

 private:
  void skip(const schedule::Section& section, std::size_t runs) {
    for (std::size_t step = section.first; step < section.last; ++step)
      total_cost_ -= run_.forecast.step_costs[step] * static_cast<double>(runs);
  }

  /// Beside totals, later sections may read a prepared key.
  template <typename Batch>
  void restore(const schedule::Section& section, std::size_t done, const Batch& batch) {
    skip(section, done);
    for (std::size_t step = section.first; step < section.last; ++step)
      if (steps_[step].accumulates())
        values_[step] = run_.destination.saved_total(step);
      else if (last_readers_[step] >= section.last)
        values_[step] = schedule::apply(steps_[step], batch, values_);
  }

  [[nodiscard]] Destination::Totals totals_of(const schedule::Section& section) const {
    Destination::Totals totals;
    for (std::size_t step = section.first; step < section.last; ++step)
      if (steps_[step].accumulates()) totals[step] = &std::get<rlwe::Ciphertext>(values_[step]);
    return totals;
  }

  [[nodiscard]] std::size_t runs_of(const schedule::Section& section) const {
    return section.each_batch ? run_.destination.batches().size() : 1;
  }

  template <typename Batch>
  void run_batch(const schedule::Section& section, bool is_first, bool has_totals, const Batch& batch) {
    const auto is_kept = [&](std::size_t step) {
      return section.each_batch && keeps_keys_ && steps_[step].prepares_key();
    };
    const auto run = [&](std::size_t step) {
      if (is_first || !is_kept(step)) {
        Value result = schedule::apply(steps_[step], batch, values_);
        if (has_totals && steps_[step].accumulates())
          batch.accumulate(values_[step], result);
        else
          values_[step] = std::move(result);
      }
      const std::scoped_lock lock(progress_mutex_);
      run_.options.progress((spent_ += run_.forecast.step_costs[step]) / total_cost_);
    };
    const auto release = [&](std::size_t step) {
      if (last_readers_[step] < section.last && !is_kept(step)) values_[step] = {};
    };
    execute(steps_, section, run, release, budget_);
  }

  const std::vector<Step>& steps_;
  const std::vector<schedule::Section>& sections_;
  const Run& run_;
  bool keeps_keys_ = false;
  Budget budget_;

  std::mutex progress_mutex_;
  double total_cost_ = 0;
  double spent_ = 0;

  std::vector<Value> values_;
  std::vector<std::size_t> last_readers_;
};

}  // namespace hetool::engine
