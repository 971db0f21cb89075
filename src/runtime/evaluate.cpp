#include "runtime/evaluate.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/log.h"
#include "compile/padding.h"
#include "drivers/registry.h"
#include "format/uploads.h"
#include "runtime/file_checks.h"
#include "runtime/memory_needs.h"
#include "runtime/origins.h"
#include "runtime/verification.h"

namespace hetool::runtime {
namespace {

/// Binds a computation to its tables, and refuses one that these keys cannot hold.
compile::Bound bind_to_tables(const compile::Computation& computation, const std::vector<std::string>& kept,
                              const std::vector<engine::Input>& inputs, const Parameters& parameters,
                              const engine::Options& options) {
  const Plaintexts& plaintexts = parameters.plaintexts();
  if (const Circuit* circuit = compile::circuit_of(computation);
      circuit != nullptr && !plaintexts.is_bit_sliced)
    throw Error(ExitCode::bad_input,
                circuit->name() + " works on bits, but these keys " +
                    (plaintexts.holds_reals ? "are for real numbers" : "have an odd plaintext modulus"),
                "make parameters for it with hetool paramgen --circuit " + circuit->name());
  compile::Bound bound = compile::bind(computation, kept, compile::sources_with_constants(inputs),
                                       parameters.crypto().residue_modulus());
  auto& [binding, job] = bound;
  binding.announce();
  const format::RowLayout rows(binding.segments, parameters.slots());
  const std::vector<engine::Feed>& feeds =
      job.tables
          .emplace(compile::Tables{compile::feeds_of(binding, inputs), rows, compile::public_padding(job),
                                   options.shares(parameters) && rows.unused_slots() > 0})
          .feeds;

  if (std::ranges::none_of(feeds, &engine::Feed::file) &&
      (!binding.inputs.empty() || std::ranges::none_of(inputs, &engine::Input::encrypted)))
    throw Error(ExitCode::bad_input, "none of the circuit's inputs is encrypted",
                "encrypt one, or compute in the clear with --clear");
  if (job.has_reals() && !plaintexts.holds_reals)
    throw Error(
        ExitCode::bad_input,
        job.analysis.value().graph.query().origin +
            " computes on real numbers, but these keys are for integers",
        "make parameters for it with hetool paramgen --circuit or -e, or with --depth L --scheme ckks");
  for (const compile::KeptColumn& column : binding.kept)
    static_cast<void>(parameters.encoding_for(column.spec, false));
  for (std::size_t input = 0; input < feeds.size(); ++input)
    if (const format::ContainerReader* file = feeds[input].file;
        file != nullptr && file->header().kind == format::FileKind::upload)
      job.uploads[input] = {
          static_cast<std::size_t>(std::ranges::find(feeds, file, &engine::Feed::file) - feeds.begin()),
          format::first_bit_of(file->header(), feeds[input].column)};
  return bound;
}

std::unique_ptr<compile::Plan> plan_for(const compile::Job& job, const Parameters& parameters,
                                        const engine::Options& options) {
  const compile::Tables& tables = job.tables.value();
  const std::size_t batches = tables.rows.batches();
  // Only the shards that have a batch add their noise to a summary.
  const std::size_t shards =
      options.shard && job.summary_rows() > 0 ? std::min(options.shard->count, batches) : 1;
  // General parameters promise no precision, since they know no ranges.
  const bool promises_precision = options.precision || !parameters.purpose().circuits.empty();
  const compile::Demands demands{
      tables.rows.rows(),
      batches,
      shards,
      tables.rows.most_rows_in_batch(),
      batches,
      promises_precision ? std::optional(options.precision_under(parameters)) : std::nullopt,
      options.unchecked};
  compile::StoredInputs inputs;
  for (const engine::Feed& feed : tables.feeds)
    inputs.push_back(feed.file != nullptr ? &feed.file->header().columns[feed.column] : nullptr);
  const auto lower = [&](const compile::Offer& offer) {
    drivers::scheme_of(parameters).lower(job, parameters, options, offer);
  };
  return compile::compile(lower, parameters, inputs, demands);
}

void require_right(const compile::Plan& plan, const std::string& name, const engine::Options& options) {
  if (options.shard && plan.problem_with_splitting)
    throw Error(
        ExitCode::bad_input,
        fmt::format("--shard: {} cannot be split: it {}", name, *plan.problem_with_splitting),
        "run it whole; or let the shards give just the sums or means, and go on from their merged result");
  for (const Error& problem : plan.problems) {
    if (!options.unchecked)
      throw Error(problem.code(), problem.what(), problem.hint() + "; --unchecked runs it anyway");
    logging::warn("{}", problem.what());
  }
}

/// Depends on all that the output does.
Digest identify_job(const compile::Plan& plan, const compile::Tables& tables,
                    const format::ContainerReader& key, const std::vector<engine::Input>& inputs) {
  Hasher hasher;
  hasher.add_bytes(plan.gates->digest()).add_bytes(key.header_digest()).add_number(tables.rows.rows());
  for (const auto& [file, column, clear] : tables.feeds) {
    if (file != nullptr)
      hasher.add_number(0).add_number(column).add_bytes(file->header_digest());
    else
      add_cells(hasher.add_number(clear.rows), *clear.column);
  }
  // The counts of two tables are different results, even where they are equal.
  for (const engine::Input& input : inputs)
    if (tables.feeds.empty() && input.encrypted() != nullptr)
      hasher.add_bytes(input.encrypted()->header_digest());
  return hasher.finish();
}

format::Header describe_result(const compile::Plan& plan, const compile::Bound& bound,
                               const format::ContainerReader& key, const std::vector<engine::Input>& inputs) {
  const compile::Tables& tables = bound.job.tables.value();
  const std::size_t summary_rows = bound.job.summary_rows();
  format::Header header{format::FileKind::table, key.header().parameters, key.header().key_id,
                        identify_job(plan, tables, key, inputs)};
  header.row_layout = summary_rows > 0 ? format::RowLayout(std::vector<std::uint64_t>(summary_rows, 1),
                                                           header.parameters.slots())
                                       : tables.rows;
  header.rows_skipped = bound.binding.rows_skipped && summary_rows == 0;
  header.origins = origins_of_result(bound.binding, inputs, header.content_id);
  header.columns = plan.outputs;
  const std::vector<PaddingFacts> padding = plan.gates->padding();
  for (std::size_t index = 0; index < padding.size(); ++index)
    header.columns[index].encoding.padding = compile::stored_padding(
        summary_rows > 0 ? PaddingFacts::of(Padding::first_row) : padding[index], header);
  return header;
}

}  // namespace

format::Header evaluate(const compile::Computation& computation, const std::vector<std::string>& kept,
                        const format::ContainerReader& key, const std::vector<engine::Input>& inputs,
                        os::OutputFile& output, const engine::Options& options) {
  for (const engine::Input& input : inputs) {
    if (input.encrypted() == nullptr) continue;
    require_usable(*input.encrypted(), key, options);
    require_unguarded(*input.encrypted());
  }
  const Parameters& parameters = key.header().parameters;
  const compile::Bound bound = bind_to_tables(computation, kept, inputs, parameters, options);
  const compile::Tables& tables = bound.job.tables.value();
  const std::unique_ptr<compile::Plan> plan = plan_for(bound.job, parameters, options);
  require_right(*plan, compile::name_of(computation), options);

  format::Header header = describe_result(*plan, bound, key, inputs);
  header.unchecked = options.unchecked;
  const compile::Reads reads = plan->reads(parameters);
  const os::MemoryFit memory("eval", eval_memory(plan->forecast, parameters, reads.public_bytes));
  engine::Destination destination(output, std::move(header), tables.rows.batches(),
                                  bound.job.summary_rows() > 0, plan->sections, options);
  const engine::Run run{key, tables.feeds, tables.rows, plan->forecast, destination, memory, options};
  verify_unread_chunks(inputs, run, reads);
  if (!destination.has_work()) return destination.header();
  logging::debug("{} batches of {} steps on {} threads with the {} back end, with {:.1f} bits to spare",
                 tables.rows.batches(), plan->forecast.step_costs.size(), memory.threads(),
                 parameters.backend(*options.backend).name, plan->surplus_bits);
  plan->run(run);
  return destination.header();
}

}  // namespace hetool::runtime
