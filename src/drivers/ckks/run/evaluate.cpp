#include "drivers/ckks/run/evaluate.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>

#include "compile/padding.h"
#include "drivers/ckks/lower/lowering.h"
#include "drivers/ckks/run/runner.h"
#include "drivers/ckks/run/stored.h"
#include "drivers/ckks/schedule/forecast.h"
#include "drivers/ckks/schedule/precision.h"
#include "runtime/memory_needs.h"
#include "runtime/origins.h"
#include "schedule/splitting.h"

namespace hetool::runtime::reals {
namespace {

/// A kept column is one more input, and one more output at whatever precision it has.
void pass_through(BoundProgram& bound, const std::vector<Source>& sources) {
  for (const auto& [spec, origin] : bound.binding.kept) {
    bound.binding.inputs.push_back(origin);
    const program::Value value = bound.analysis.add_input(sources[origin.source].columns[origin.column]);
    bound.analysis.add_output(spec.name, 0, {value}).unit = std::nullopt;
  }
}

void require_precision(const Job& job, const std::optional<Precision>& precision, const Options& options) {
  const std::size_t opened = job.circuit.summary_rows > 0 ? 1 : job.row_layout.most_rows_in_batch();
  for (std::size_t index = 0; index < job.circuit.outputs.size(); ++index) {
    const real::Output& output = job.circuit.outputs[index];
    for (std::size_t wire = 0; wire < output.wires.size(); ++wire) {
      const bool is_real = output.spec.type.is_real() && wire == 0;
      const bool is_shared = is_real && output.unit && precision && precision->for_sharing;
      const plan::reals::Deviation& deviation = job.schedule.outputs[index][wire].deviation;
      const Interval range = Interval::of_wire(output.spec.type, output.encoding, wire);
      const double error = is_real ? plan::reals::real_error(deviation, range, is_shared ? opened : 0)
                                   : plan::reals::wire_error(deviation, range);
      const double allowed = plan::reals::allowed_error(output, wire, precision);
      if (error <= allowed) continue;
      const double bits =
          std::floor(-std::log2(plan::reals::stated_error(error, precision.value_or(Precision{}))));
      doubt(fmt::format("the result \"{}\" may be off by {:.2g}, where {} allows {:.2g}", output.spec.name,
                        error, is_real ? precision ? "its precision" : "its range" : "an exact integer",
                        allowed),
            fmt::format(
                "make parameters with hetool paramgen --circuit for it and for all before it{}{}{}",
                job.circuit.has_means()
                    ? fmt::format(", with --rows {}{}", job.row_layout.rows(),
                                  options.shard ? fmt::format(" --shards {}", options.shard->count) : "")
                    : "",
                is_real && precision && bits >= 0 ? fmt::format("; or accept --precision {}", bits) : "",
                job.circuit.masks_outputs ? kMaskHint : ""),
            options);
      return;
    }
  }
}

/// Depends on all that the output does.
Digest identify_job(const Job& job, const Binding& binding, const io::ContainerReader& key,
                    const std::vector<Input>& inputs) {
  Hasher hasher;
  hasher.add_bytes(job.circuit.digest()).add_bytes(key.header_digest());
  for (const ColumnRef& ref : binding.inputs) hasher.add_number(ref.source).add_number(ref.column);
  for (const Input& input : inputs) {
    if (input.encrypted() != nullptr) {
      hasher.add_bytes(input.encrypted()->header_digest());
      continue;
    }
    for (const Column& column : std::get<Table>(input.content).columns)
      for (const BitPlane& plane : column.planes)
        for (const Word word : plane) hasher.add_number(word);
  }
  return hasher.finish();
}

}  // namespace

real::Circuit lower_within(const program::Analysis& analysis, real::Target target,
                           const Precision& precision) try {
  const auto lower_to = [&](int bits) {
    target.function_bits = bits;
    return real::lower(analysis, target);
  };
  return lower_to(plan::reals::least_function_bits([&](int bits) {
    const real::Circuit circuit = lower_to(bits);
    return plan::reals::share_taken(
        circuit, plan::reals::approximation_errors(circuit, std::vector<double>(analysis.inputs.size())),
        precision);
  }));
} catch (const real::OutOfReach& failure) {
  throw Error(ExitCode::wrong_result, failure.what(), "give eval a lower --precision, or narrow the ranges");
}

io::Header evaluate(const program::Program& program, const std::vector<std::string>& kept,
                    const io::ContainerReader& key, const std::vector<Input>& inputs, io::OutputFile& output,
                    const Options& options) {
  const Parameters& parameters = key.header().parameters;
  const RealSpec& spec = parameters.spec().reals.value();
  const std::vector<Source> sources = sources_with_constants(inputs);
  BoundProgram bound = bind_program(program, kept, sources, 0);
  const Binding& binding = bound.binding;
  binding.announce();
  require_encrypted(binding, inputs);
  pass_through(bound, sources);
  bound.analysis.adopt_public_integers();
  real::Interpreter interpreter(bound.analysis, clear_columns(inputs, binding.inputs), binding.rows);

  // Parameters promise their precision only to the programs that they were made for.
  const bool is_planned = std::ranges::count(parameters.spec().circuits, name_of(program)) > 0;
  const Precision wanted{options.precision ? options.precision : spec.precision.bits,
                         spec.precision.for_sharing && options.shares(parameters),
                         spec.precision.last_digit_error};
  const io::RowLayout row_layout(binding.segments, parameters.slots());
  const real::Target target{spec.function_bits,
                            [&interpreter](real::Id id) { return interpreter.scalar(id); },
                            public_padding(binding, sources, bound.analysis.summary_rows > 0),
                            options.shares(parameters) && row_layout.unused_slots() > 0};
  Job job{.circuit = is_planned && !options.precision ? real::lower(bound.analysis, target)
                                                      : lower_within(bound.analysis, target, wanted),
          .row_layout = row_layout};
  std::vector<ColumnEstimate> estimates;
  for (const ColumnRef& ref : binding.inputs) {
    const io::ContainerReader* file = inputs[ref.source].encrypted();
    job.encrypted.push_back({file, ref.column});
    estimates.push_back(file != nullptr ? read_estimates(*file, ref.column) : ColumnEstimate());
  }
  try {
    job.schedule = plan::reals::make_schedule(
        job.circuit, estimates, parameters.real_setting(),
        {binding.rows, row_layout.batches(), busy_shards(options, row_layout.batches())});
  } catch (const plan::reals::TooDeep& error) {
    throw Error(error.code(), error.what(), error.hint() + (job.circuit.masks_outputs ? kMaskHint : ""));
  }
  require_splittable(job.circuit.name, plan::problem_with_splitting(job.schedule), options);
  require_precision(job, is_planned || options.precision ? std::optional(wanted) : std::nullopt, options);

  io::Header header =
      result_header(key.header(), job.circuit.summary_rows, job.row_layout, binding.rows_skipped);
  header.content_id = identify_job(job, binding, key, inputs);
  header.origins = origins_of_result(binding, inputs, header.content_id);
  header.unchecked = options.unchecked;
  for (const real::Output& column : job.circuit.outputs) {
    header.columns.push_back(describe_column(column.spec, column.encoding,
                                             job.schedule.outputs[header.columns.size()], parameters));
    header.columns.back().guard = column.guard;
    header.columns.back().encoding.padding = stored_padding(
        job.circuit.summary_rows > 0 ? PaddingFacts::of(Padding::first_row) : column.padding, header);
  }
  job.forecast = plan::reals::forecast(job.schedule, parameters, job.row_layout.batches());
  const MemoryFit memory("eval",
                         eval_memory(job.forecast, parameters, public_bytes(job, parameters.slots())));
  Destination destination(output, std::move(header), job.row_layout.batches(), job.circuit.summary_rows > 0,
                          job.schedule.sections, options);
  if (destination.lacks_constants()) plan::drop_constants(job.schedule);
  LoadedWires loaded;
  for (const plan::reals::Step& step : job.schedule.steps)
    if (const auto* load = std::get_if<plan::reals::op::Load>(&step.operation))
      loaded.emplace(job.encrypted[load->input].file, job.encrypted[load->input].column, load->wire);
  verify_unread_chunks(inputs, key, loaded, destination);
  if (!destination.has_work()) return destination.header();

  spdlog::debug("{} batches of {} steps, with {} products", job.row_layout.batches(),
                job.schedule.steps.size(), job.circuit.multiplications());
  run_job(job, interpreter, key, destination, memory, options);
  return destination.header();
}

}  // namespace hetool::runtime::reals
