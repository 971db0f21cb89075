#include "runtime/evaluate.h"

#include <spdlog/spdlog.h>

#include <cmath>
#include <mutex>
#include <numeric>
#include <set>
#include <tuple>

#include "base/parallel.h"
#include "plan/forecast.h"
#include "plan/planner.h"
#include "ring/catalogue.h"
#include "runtime/batch.h"
#include "runtime/binding.h"
#include "runtime/executor.h"
#include "runtime/packing.h"

namespace hetool::runtime {
namespace {

/// Where each input port's values come from. A public port has only `clear`, and an encrypted one the others.
struct Ports {
  std::vector<ClearInput> clear;
  std::vector<EncryptedInput> encrypted;
  plan::InputEstimates estimates;
};

Ports connect(const Binding& binding, const std::vector<Input>& inputs) {
  Ports ports;
  for (const ColumnRef& ref : binding.inputs) {
    const auto* table = std::get_if<Table>(&inputs[ref.source].content);
    const auto* file = std::get_if<io::ContainerReader>(&inputs[ref.source].content);
    ports.clear.push_back(table != nullptr ? ClearInput{&table->columns[ref.column], table->rows}
                                           : ClearInput{});
    ports.encrypted.push_back({file, ref.column});
    ports.estimates.push_back(file != nullptr ? std::optional(read_estimate(*file, ref.column))
                                              : std::nullopt);
  }
  return ports;
}

/// Depends on all that the output does.
Digest identify_job(const Circuit& circuit, const io::ContainerReader& key, const Ports& ports) {
  Hasher hasher;
  hasher.add_bytes(circuit.digest()).add_bytes(key.header_digest());
  for (std::size_t port = 0; port < ports.clear.size(); ++port) {
    hasher.add_number(ports.clear[port].rows)
        .add_number(ports.estimates[port] ? ports.encrypted[port].column : 0);
    if (ports.estimates[port])
      hasher.add_bytes(ports.encrypted[port].file->header_digest());
    else
      for (const BitPlane& plane : ports.clear[port].column->planes)
        for (const Word word : plane) hasher.add_number(word);
  }
  return hasher.finish();
}

/// Refuses, or under --unchecked warns.
void doubt(const std::string& problem, const std::string& hint, const Options& options) {
  if (!options.unchecked) throw Error(ExitCode::wrong_result, problem, hint + "; --unchecked runs it anyway");
  spdlog::warn("{}", problem);
}

void require_budget(const Circuit& circuit, const plan::Schedule& schedule, const Options& options) {
  if (schedule.budget_bits >= bfv::kMinBudgetBits) return;
  // Once past the threshold, a bound grows without meaning.
  const double missing = std::ceil(bfv::kMinBudgetBits - schedule.budget_bits);
  doubt(fmt::format("the result of {} would not decrypt: its depth of {} needs {} more noise budget than "
                    "these inputs have",
                    circuit.name(), circuit.depth(), missing < 100 ? fmt::format("{} bits", missing) : "far"),
        "give paramgen a larger --depth, or one --circuit for each eval in the chain, then make keys and "
        "encrypt again",
        options);
}

/// Each wire of an encrypted port has to be one of its column's planes.
void require_planes(const Circuit& circuit, const Ports& ports, const Parameters& parameters,
                    const Options& options) {
  if (circuit.is_on_bits() && !parameters.is_bit_sliced())
    throw Error(ExitCode::bad_input,
                circuit.name() + " works on bits, but these keys have an odd plaintext modulus",
                "make parameters for it with hetool paramgen --circuit " + circuit.name());
  const auto check = [&parameters](const Port& port) {
    if (port.wires.size() == (parameters.is_bit_sliced() ? port.spec.type.bits : 1)) return;
    throw Error(
        ExitCode::bad_input,
        fmt::format("column \"{}\" has the type {}, but on these keys {} at most {}", port.spec.name,
                    port.spec.type.to_string(), port.range ? "a program's columns have" : "a column has",
                    port.range ? "1 bit" : fmt::format("{} bits", kMaxIntegerBits)),
        "parameters for integers come from hetool paramgen --depth L --type TYPE");
  };
  for (std::size_t port = 0; port < ports.estimates.size(); ++port)
    if (ports.estimates[port]) check(circuit.inputs()[port]);
  for (const Port& port : circuit.outputs()) {
    check(port);
    if (const auto overflow = port.range ? overflow_of(*port.range, parameters) : std::nullopt)
      doubt(fmt::format("the result \"{}\" {}", port.spec.name, *overflow), overflow_hint(port.range.value()),
            options);
  }
}

/// A damaged file is refused even where the damage is in bits that the circuit does not read.
void verify_unread_chunks(const std::vector<Input>& inputs, const Ports& ports,
                          const plan::Schedule& schedule) {
  std::set<std::tuple<const io::ContainerReader*, std::size_t, std::size_t>> loaded;
  for (const plan::Step& step : schedule.steps)
    if (const auto* load = std::get_if<plan::op::Load>(&step.operation))
      loaded.emplace(ports.encrypted[load->input.port].file, ports.encrypted[load->input.port].column,
                     load->input.bit);
  for (const Input& input : inputs)
    if (const auto* file = std::get_if<io::ContainerReader>(&input.content))
      parallel_for(file->layout().chunks(), [&](std::size_t position) {
        const io::ChunkLayout::Place place = file->layout().locate(position);
        const std::size_t wire = file->header().parameters.is_bit_sliced() ? place.plane : 0;
        if (!loaded.contains({file, place.column, wire})) file->verify(position);
      });
}

bfv::EvaluationKey read_evaluation_key(const io::ContainerReader& file) {
  bfv::EvaluationKey key;
  key.relinearisation.resize(std::max<std::size_t>(file.layout().chunks(), 1) - 1);
  parallel_for(file.layout().chunks(), [&](std::size_t position) {
    (position == 0 ? key.public_key : key.relinearisation[position - 1]) = file.read_ciphertext(position);
  });
  return key;
}

std::vector<Source> sources_of(const std::vector<Input>& inputs) {
  std::vector<Source> sources;
  for (const Input& input : inputs) {
    if (const auto* file = std::get_if<io::ContainerReader>(&input.content)) {
      sources.push_back({input.file, input.label, file->header().rows, file->header().rows_skipped,
                         specs_of(file->header().columns)});
      for (const io::StoredColumn& column : file->header().columns)
        sources.back().ranges.push_back(column.range());
      continue;
    }
    const auto& table = std::get<Table>(input.content);
    sources.push_back({input.file, input.label, table.rows, table.rows_skipped, specs_of(table.columns)});
  }
  return sources;
}

Binding bind_columns(Circuit& circuit, const std::vector<std::string>& kept, const std::vector<Input>& inputs,
                     bool bit_sliced) {
  const std::vector<Source> sources = sources_of(inputs);
  keep_columns(circuit, kept, sources, bit_sliced || circuit.is_on_bits());
  return bind_inputs(circuit, sources);
}

void run_batches(const Circuit& circuit, const plan::Schedule& schedule, const Ports& ports,
                 const io::ContainerReader& key, const io::Header& header, const io::ContainerWriter& writer,
                 const Options& options) {
  const Parameters& parameters = header.parameters;
  const std::vector<Word>& moduli = parameters.spec().plain_moduli;
  const std::unique_ptr<ring::Ring> ring = ring::make_ring(parameters.shape(), *options.backend);
  const Packing packing(parameters, *options.backend);
  const bfv::EvaluationKey evaluation_key = read_evaluation_key(key);

  const std::vector<double> step_costs = plan::forecast(schedule, parameters.setting()).step_costs;
  const double total_cost = std::accumulate(step_costs.begin(), step_costs.end(), 0.0) *
                            static_cast<double>(header.batches() * moduli.size());
  double spent = 0;
  std::mutex progress_mutex;
  for (std::size_t index = 0; index < header.batches(); ++index)
    for (std::size_t pass = 0; pass < moduli.size(); ++pass) {
      const bfv::Evaluator evaluator(*ring, parameters.setting(), evaluation_key, moduli[pass]);
      const PublicValues public_values(circuit, ports.clear, index, parameters.slots(), moduli[pass]);
      const Batch batch{
          index,         pass,  header.content_id, evaluator, packing.slots(pass), ports.encrypted,
          public_values, writer};
      std::vector<Batch::Value> values(schedule.steps.size());
      const auto run = [&](std::size_t step) {
        values[step] = plan::apply(schedule.steps[step], batch, values);
        const std::scoped_lock lock(progress_mutex);
        options.progress((spent += step_costs[step]) / total_cost);
      };
      execute(schedule.steps, run, [&](std::size_t step) { values[step] = {}; });
    }
}

}  // namespace

Circuit compile(const program::Program& program, const std::vector<Input>& inputs) {
  return compile(program, sources_of(inputs));
}

Table evaluate_in_clear(Circuit circuit, const std::vector<std::string>& kept,
                        const std::vector<Input>& inputs) {
  const Binding binding = bind_columns(circuit, kept, inputs, true);
  return evaluate_clear(circuit, connect(binding, inputs).clear, binding.rows);
}

io::Header evaluate(Circuit circuit, const std::vector<std::string>& kept, const io::ContainerReader& key,
                    const std::vector<Input>& inputs, io::OutputFile& output, const Options& options) {
  for (const Input& input : inputs)
    if (const auto* file = std::get_if<io::ContainerReader>(&input.content))
      require_usable(*file, key, options);
  const Parameters& parameters = key.header().parameters;
  const Binding binding = bind_columns(circuit, kept, inputs, parameters.is_bit_sliced());
  const Ports ports = connect(binding, inputs);
  if (std::ranges::none_of(ports.estimates, [](const auto& estimate) { return estimate.has_value(); }))
    throw Error(ExitCode::bad_input, "none of the circuit's inputs is encrypted",
                "encrypt one, or compute in the clear with --clear");
  require_planes(circuit, ports, parameters, options);

  const plan::Schedule schedule =
      plan::make_schedule(circuit, ports.estimates, bfv::NoiseModel(parameters.setting()));
  require_budget(circuit, schedule, options);

  io::Header header{
      io::FileKind::table, parameters,           key.header().key_id, identify_job(circuit, key, ports),
      binding.rows,        binding.rows_skipped, options.unchecked};
  for (std::size_t index = 0; index < schedule.outputs.size(); ++index) {
    const Port& port = circuit.outputs()[index];
    header.columns.push_back(describe_column(port.spec, schedule.outputs[index], parameters));
    if (port.range != Range::of(port.spec.type)) header.columns.back().narrowed = port.range;
  }
  const io::ContainerWriter writer(output, header);
  verify_unread_chunks(inputs, ports, schedule);

  spdlog::debug("{} batches of {} steps on {} threads with the {} back end, leaving a budget of {:.1f} bits",
                header.batches(), schedule.steps.size(), current_threads(), options.backend->name,
                schedule.budget_bits);
  run_batches(circuit, schedule, ports, key, header, writer, options);
  return header;
}

}  // namespace hetool::runtime
