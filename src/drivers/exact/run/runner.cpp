#include "drivers/exact/run/runner.h"

#include <algorithm>

#include "drivers/exact/run/batch.h"
#include "drivers/exact/run/uploads.h"
#include "engine/key_file.h"
#include "engine/walker.h"
#include "ring/catalogue.h"
#include "schemes/exact/variants.h"

namespace hetool::runtime {
namespace {

template <typename Operation>
bool has_step(const plan::Schedule& schedule) {
  return std::ranges::any_of(schedule.steps, [](const plan::Step& step) {
    return std::holds_alternative<Operation>(step.operation);
  });
}

}  // namespace

void run_job(const Job& job, const Digest& job_id, const io::ContainerReader& key, Destination& output,
             const MemoryFit& memory, const Options& options) {
  const Parameters& parameters = key.header().parameters;
  const bool multiplies = has_step<plan::op::Multiply>(job.schedule);
  const bool rotates = has_step<plan::op::PrepareRotations>(job.schedule);
  verify_unused_keys(key, multiplies, rotates ? parameters.keys().rotation_rows.size() : 0);
  const exact::EvaluationKey product_key = multiplies ? read_product_key(key) : exact::EvaluationKey{};
  const std::unique_ptr<ring::Ring> ring =
      ring::make_ring(parameters.shape(), parameters.backend(*options.backend));
  const Packing packing(parameters, *options.backend);
  const Batch::Surroundings surroundings{job.wiring, job_id, key, output};

  Walker<plan::Step, Batch::Value> walker(job.schedule.steps, job.schedule.sections, job.forecast, memory,
                                          output, parameters.passes(), options.progress);
  for (std::size_t pass = 0; pass < parameters.passes(); ++pass) {
    const std::unique_ptr<exact::Evaluator> evaluator = exact::make_evaluator(
        {ring.get(), &parameters.setting(), &product_key, parameters.spec().plain_moduli[pass]});
    std::optional<PublicValues> public_values;
    walker.run(pass, [&](const plan::Section& /*section*/, std::size_t index) {
      const io::RowLayout::Batch rows = job.wiring.row_layout.batch(index);
      std::vector<ClearInput> clear = windows(job.wiring.clear, rows.first_row, rows.rows);
      const std::vector<Column> uploaded = read_uploads(job.wiring, rows, clear);
      public_values.emplace(job.wiring, clear, packing, pass);
      return Batch{surroundings, index, pass, *evaluator, packing.slots(pass), *public_values};
    });
  }
}

}  // namespace hetool::runtime
