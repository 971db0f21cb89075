#include "runtime/runner.h"

#include <algorithm>
#include <mutex>

#include "ring/catalogue.h"
#include "runtime/batch.h"
#include "runtime/executor.h"
#include "runtime/key_file.h"

namespace hetool::runtime {
namespace {

template <typename Operation>
bool has_step(const plan::Schedule& schedule) {
  return std::ranges::any_of(schedule.steps, [](const plan::Step& step) {
    return std::holds_alternative<Operation>(step.operation);
  });
}

class Runner {
 public:
  Runner(const Job& job, const Digest& job_id, const io::ContainerReader& key,
         const io::ContainerWriter& output, const Options& options)
      : job_(job),
        steps_(job.schedule.steps),
        parameters_(key.header().parameters),
        ring_(ring::make_ring(parameters_.shape(), *options.backend)),
        packing_(parameters_, *options.backend),
        surroundings_{job.wiring, job_id, key, output},
        progress_(options.progress),
        values_(steps_.size()),
        last_readers_(steps_.size()) {
    for (std::size_t step = 0; step < steps_.size(); ++step)
      for (const std::size_t input : steps_[step].inputs) last_readers_[input] = step;
    for (const plan::Section& section : job.schedule.sections)
      for (std::size_t step = section.first; step < section.last; ++step)
        total_cost_ +=
            job.forecast.step_costs[step] * static_cast<double>(runs_of(section) * moduli().size());
  }

  void run() {
    const io::ContainerReader& file = surroundings_.key;
    const bool multiplies = has_step<plan::op::Multiply>(job_.schedule);
    verify_unused_keys(file, multiplies, has_step<plan::op::PrepareRotations>(job_.schedule));
    const bfv::EvaluationKey key = multiplies ? read_product_key(file) : bfv::EvaluationKey{};
    for (std::size_t pass = 0; pass < moduli().size(); ++pass) {
      const bfv::Evaluator evaluator(*ring_, parameters_.setting(), key, moduli()[pass]);
      for (const plan::Section& section : job_.schedule.sections) {
        for (std::size_t index = 0; index < runs_of(section); ++index)
          run_batch(section, index, pass, evaluator);
        for (std::size_t step = 0; step < section.last; ++step)
          if (last_readers_[step] < section.last) values_[step] = {};
      }
    }
  }

 private:
  [[nodiscard]] const std::vector<Word>& moduli() const { return parameters_.spec().plain_moduli; }
  [[nodiscard]] std::size_t runs_of(const plan::Section& section) const {
    return section.each_batch ? job_.wiring.row_layout.batches() : 1;
  }

  void run_batch(const plan::Section& section, std::size_t index, std::size_t pass,
                 const bfv::Evaluator& evaluator) {
    const io::RowLayout::Batch rows = job_.wiring.row_layout.batch(index);
    const PublicValues public_values(job_.wiring, windows(job_.wiring.clear, rows.first_row, rows.rows),
                                     packing_, pass);
    const Batch batch{surroundings_, index, pass, evaluator, packing_.slots(pass), public_values};
    const auto is_kept = [&](std::size_t step) {
      return section.each_batch && job_.forecast.keeps_keys && steps_[step].prepares_key();
    };
    const auto run = [&](std::size_t step) {
      if (index == 0 || !is_kept(step)) {
        Batch::Value result = plan::apply(steps_[step], batch, values_);
        if (index > 0 && std::holds_alternative<plan::op::Accumulate>(steps_[step].operation))
          evaluator.add(std::get<bfv::Ciphertext>(values_[step]), std::get<bfv::Ciphertext>(result));
        else
          values_[step] = std::move(result);
      }
      const std::scoped_lock lock(progress_mutex_);
      progress_((spent_ += job_.forecast.step_costs[step]) / total_cost_);
    };
    execute(steps_, section, run, [&](std::size_t step) {
      if (last_readers_[step] < section.last && !is_kept(step)) values_[step] = {};
    });
  }

  const Job& job_;
  const std::vector<plan::Step>& steps_;
  const Parameters& parameters_;
  std::unique_ptr<ring::Ring> ring_;
  Packing packing_;
  Batch::Surroundings surroundings_;

  const Progress& progress_;
  std::mutex progress_mutex_;
  double total_cost_ = 0;
  double spent_ = 0;

  std::vector<Batch::Value> values_;
  std::vector<std::size_t> last_readers_;
};

}  // namespace

void run_job(const Job& job, const Digest& job_id, const io::ContainerReader& key,
             const io::ContainerWriter& output, const Options& options) {
  Runner(job, job_id, key, output, options).run();
}

}  // namespace hetool::runtime
