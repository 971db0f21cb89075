#include "runtime/evaluate.h"

#include <spdlog/spdlog.h>

#include <cmath>

#include "compile/padding.h"
#include "drivers/ckks/run/evaluate.h"
#include "drivers/exact/run/public_values.h"
#include "drivers/exact/run/runner.h"
#include "drivers/exact/run/uploads.h"
#include "drivers/exact/schedule/planner.h"
#include "runtime/memory_needs.h"
#include "runtime/origins.h"
#include "schedule/splitting.h"

namespace hetool::runtime {
namespace {

bool decrypts(const Job& job) { return job.schedule.budget_bits >= exact::kMinBudgetBits; }

/// The fastest whose result decrypts, or else the last.
Job fastest_job(std::vector<Wiring> wirings, const Parameters& parameters, const Options& options) {
  const exact::NoiseModel model(parameters.setting());
  const auto cost = [&parameters](const Job& job) { return job.forecast.cost(parameters.shape().dimension); };
  std::optional<Job> best;
  for (Wiring& wiring : wirings) {
    const std::size_t batches = wiring.row_layout.batches();
    plan::Schedule schedule = plan::make_schedule(
        wiring.circuit, wiring.estimates, model,
        {batches, wiring.circuit.summary_rows() > 0 ? busy_shards(options, batches) : 1}, options.unchecked);
    plan::Forecast forecast = plan::forecast(schedule, parameters.setting(), batches);
    Job job{std::move(wiring), std::move(schedule), std::move(forecast)};
    if (!best || !decrypts(*best) || (decrypts(job) && cost(job) < cost(*best))) best = std::move(job);
  }
  return std::move(best).value();
}

/// Parameters without room for a mask on the outputs may still have it where the values are quiet.
Job choose_job(std::vector<Wiring> wirings, const Parameters& parameters, const Options& options) {
  if (!options.shares(parameters) || std::ranges::none_of(wirings, &Wiring::needs_row_mask))
    return fastest_job(std::move(wirings), parameters, options);
  const auto masked_job = [&](MaskPlace place) {
    std::vector<Wiring> masked;
    masked.reserve(wirings.size());
    for (const Wiring& wiring : wirings) masked.push_back(wiring.masked(place));
    return fastest_job(std::move(masked), parameters, options);
  };
  Job late = masked_job(MaskPlace::outputs);
  if (decrypts(late)) return late;
  Job early = masked_job(MaskPlace::sources);
  return early.schedule.budget_bits > late.schedule.budget_bits ? std::move(early) : std::move(late);
}

/// Depends on all that the output does.
Digest identify_job(const Wiring& wiring, const io::ContainerReader& key, const std::vector<Input>& inputs) {
  Hasher hasher;
  hasher.add_bytes(wiring.circuit.digest())
      .add_bytes(key.header_digest())
      .add_number(wiring.row_layout.rows());
  for (std::size_t port = 0; port < wiring.clear.size(); ++port) {
    if (const auto& [file, column] = wiring.encrypted[port]; file != nullptr) {
      hasher.add_number(0).add_number(column).add_bytes(file->header_digest());
      continue;
    }
    if (wiring.clear[port].column == nullptr) continue;
    hasher.add_number(wiring.clear[port].rows);
    for (const BitPlane& plane : wiring.clear[port].column->planes)
      for (const Word word : plane) hasher.add_number(word);
  }
  for (const UploadInput& upload : wiring.uploads)
    hasher.add_number(upload.port).add_number(upload.index).add_bytes(upload.file->header_digest());
  // The counts of two tables are different results, even where they are equal.
  if (wiring.clear.empty())
    for (const Input& input : inputs)
      if (input.encrypted() != nullptr) hasher.add_bytes(input.encrypted()->header_digest());
  return hasher.finish();
}

void require_budget(const Job& job, const Options& options) {
  if (decrypts(job)) return;
  const Circuit& circuit = job.wiring.circuit;
  // Once past the threshold, a bound grows without meaning.
  const double missing = std::ceil(exact::kMinBudgetBits - job.schedule.budget_bits);
  doubt(
      fmt::format("the result of {} would not decrypt: its depth of {} needs {} more noise budget than "
                  "these inputs have",
                  circuit.name(), circuit.depth(), missing < 100 ? fmt::format("{} bits", missing) : "far"),
      fmt::format(
          "give paramgen a larger --depth{}, or one --circuit for each eval in the chain, then make keys and "
          "encrypt again{}",
          !circuit.has_totals() ? ""
          : options.shard       ? ", --rows or --shards"
                                : " or --rows",
          job.wiring.has_row_mask ? kMaskHint : ""),
      options);
}

void require_room(const Wiring& wiring, const Parameters& parameters, const Options& options) {
  for (const Port& port : wiring.circuit.outputs()) {
    const Range range = port.encoding.widest_wire(port.spec.type);
    const std::optional<std::string> overflow = overflow_of(range, parameters.capacity());
    if (!overflow) continue;
    const std::string rows =
        wiring.circuit.has_totals() ? fmt::format(" --rows {}", wiring.row_layout.rows()) : "";
    doubt(
        fmt::format("the result \"{}\" {}", port.spec.name, *overflow),
        fmt::format(
            "make parameters with hetool paramgen --circuit FILE{0}, or --depth L --type {1}{0}; or use the "
            "type mod if wrapping round is meant",
            rows, range.type().to_string()),
        options);
  }
}

LoadedWires loaded_wires(const Job& job) {
  LoadedWires loaded;
  for (const plan::Step& step : job.schedule.steps)
    if (const auto* load = std::get_if<plan::op::Load>(&step.operation)) {
      const EncryptedInput& input = job.wiring.encrypted[load->input.port];
      loaded.emplace(input.file, input.column, load->input.bit);
    }
  return loaded;
}

io::Header describe_result(const Job& job, const io::Header& key) {
  const Circuit& circuit = job.wiring.circuit;
  io::Header header =
      result_header(key, circuit.summary_rows(), job.wiring.row_layout, job.wiring.binding.rows_skipped);
  const std::vector<PaddingFacts> padding = padding_of_outputs(circuit, job.wiring.input_padding());
  for (std::size_t index = 0; index < circuit.outputs().size(); ++index) {
    const Port& port = circuit.outputs()[index];
    header.columns.push_back(
        describe_column(port.spec, port.encoding, job.schedule.outputs[index], key.parameters));
    header.columns.back().encoding.padding = stored_padding(
        circuit.summary_rows() > 0 ? PaddingFacts::of(Padding::first_row) : padding[index], header);
  }
  return header;
}

}  // namespace

io::Header evaluate(const Computation& computation, const std::vector<std::string>& kept,
                    const io::ContainerReader& key, const std::vector<Input>& inputs, io::OutputFile& output,
                    const Options& options) {
  for (const Input& input : inputs) {
    if (input.encrypted() == nullptr) continue;
    require_usable(*input.encrypted(), key, options);
    require_unguarded(*input.encrypted());
  }
  const Parameters& parameters = key.header().parameters;
  if (const auto* program = std::get_if<program::Program>(&computation);
      program != nullptr && parameters.is_real())
    return reals::evaluate(*program, kept, key, inputs, output, options);
  std::vector<Wiring> wirings = wire_up(computation, kept, inputs, parameters);
  require_room(wirings.front(), parameters, options);
  for (Wiring& wiring : wirings) strip_uploads(wiring, key);
  Job job = choose_job(std::move(wirings), parameters, options);
  require_splittable(job.wiring.circuit.name(), plan::problem_with_splitting(job.schedule), options);
  require_budget(job, options);

  io::Header header = describe_result(job, key.header());
  header.content_id = identify_job(job.wiring, key, inputs);
  header.origins = origins_of_result(job.wiring.binding, inputs, header.content_id);
  header.unchecked = options.unchecked;
  const MemoryFit memory(
      "eval", eval_memory(job.forecast, parameters, PublicValues::bytes(job.wiring, parameters.slots())));
  Destination destination(output, std::move(header), job.wiring.row_layout.batches(),
                          job.wiring.circuit.summary_rows() > 0, job.schedule.sections, options);
  if (destination.lacks_constants()) plan::drop_constants(job.schedule);
  verify_unread_chunks(inputs, key, loaded_wires(job), destination);
  if (!destination.has_work()) return destination.header();

  spdlog::debug("{} batches of {} steps on {} threads with the {} back end, leaving a budget of {:.1f} bits",
                job.wiring.row_layout.batches(), job.schedule.steps.size(), memory.threads(),
                parameters.backend(*options.backend).name, job.schedule.budget_bits);
  run_job(job, destination.header().content_id, key, destination, memory, options);
  return destination.header();
}

}  // namespace hetool::runtime
