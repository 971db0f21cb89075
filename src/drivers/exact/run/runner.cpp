#include "drivers/exact/run/runner.h"

#include <algorithm>
#include <deque>
#include <variant>

#include "drivers/exact/run/batch.h"
#include "engine/key_file.h"
#include "engine/walker.h"
#include "format/uploads.h"
#include "schemes/exact/parameters.h"
#include "schemes/exact/variants.h"

namespace hetool::exact {

void run_schedule(const Wiring& wiring, const Schedule& schedule, const engine::Run& run) {
  const Parameters& parameters = run.parameters();
  const bool multiplies = std::ranges::any_of(
      schedule.steps, [](const Step& step) { return std::holds_alternative<op::Multiply>(step.operation); });
  const EvaluationKey product_key = multiplies ? engine::read_product_key(run.key) : EvaluationKey{};
  const std::unique_ptr<ring::Ring> ring = parameters.make_ring(*run.options.backend);
  const Packing packing(parameters, *run.options.backend);
  const MoveKeys move_keys(*ring, run.key);
  Unfolder unfolder(move_keys);

  engine::Walker<Step, Batch::Value> walker(schedule.steps, schedule.sections, run);
  for (std::size_t plain_prime = 0; plain_prime < run.destination.header().plain_primes(); ++plain_prime) {
    const std::unique_ptr<Evaluator> evaluator = make_evaluator(
        {ring.get(), &context_of(parameters), &product_key, parameters.crypto().plain_moduli[plain_prime]});
    std::optional<PublicValues> public_values;
    walker.run(plain_prime, [&](const schedule::Section& /*section*/, std::size_t index) {
      const format::RowLayout::Batch rows = run.rows.batch(index);
      std::deque<Column> uploaded;
      std::vector<ClearInput> clear;
      for (const PortFeed& feed : wiring.ports) {
        ClearInput& input = clear.emplace_back(feed.clear.window(rows.first_row, rows.rows));
        if (feed.kind != PortFeed::Kind::upload_bits && feed.kind != PortFeed::Kind::upload_counter) continue;
        const engine::Feed& upload = run.feeds[feed.input];
        input.column = &uploaded.emplace_back(
            feed.kind == PortFeed::Kind::upload_bits
                ? format::uploaded_bits(*upload.file, upload.column, input.first, input.rows)
                : format::counters_of(upload.file->header(), feed.block, input.first, input.rows));
        input.first = 0;
      }
      public_values.emplace(wiring, clear, packing, plain_prime);
      return Batch{wiring,         run,     index, plain_prime, *evaluator, packing.slots(plain_prime),
                   *public_values, unfolder};
    });
  }
}

}  // namespace hetool::exact
