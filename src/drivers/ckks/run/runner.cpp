#include "drivers/ckks/run/runner.h"

#include <algorithm>
#include <set>

#include "drivers/ckks/run/values.h"
#include "engine/key_file.h"
#include "engine/walker.h"
#include "ring/catalogue.h"
#include "schemes/ckks/evaluator.h"

namespace hetool::runtime::reals {
namespace {

namespace op = plan::reals::op;
using ckks::Ciphertext;
using Value =
    std::variant<std::monostate, Ciphertext, ckks::Factor, rlwe::KeySwitcher, std::vector<Ciphertext>>;

/// What all batches share.
struct Engine {
  const Job& job;
  const io::ContainerReader& key;
  const Destination& output;
  const ckks::Setting& setting;
  const ring::Ring& ring;
  ckks::Evaluator evaluator{ring, setting};
  ckks::Encoder encoder{ring.arithmetic()};
  rlwe::SwitchingKey product_key;
};

/// The domain of ciphertexts.
struct Batch {
  using In = const plan::Inputs<Value>&;

  Value operator()(const op::Load& load, In /*in*/) const {
    const auto& [file, column] = engine.job.encrypted[load.input];
    return file->read_ciphertext(
        file->layout().position(file->header().rows() == 1 ? 0 : index, column, load.wire, 0));
  }

  Value operator()(const op::Encode& encode, In /*in*/) const {
    Ciphertext plain;
    rns::Poly& part =
        plain.parts.emplace_back(engine.ring.arithmetic().zero(engine.setting.basis(encode.level)));
    if (const auto found = public_values.find(encode.gate); found != public_values.end())
      engine.encoder.add(part, found->second, encode.scale.to_fraction());
    else
      engine.encoder.add(part, ckks::kOne, encode.scale.to_fraction());
    return plain;
  }

  Value operator()(const op::Prepare& factor, In in) const {
    return engine.evaluator.prepare(std::get<Ciphertext>(*in[0]), factor.level, factor.weight);
  }

  Value operator()(const op::PrepareKey& key, In /*in*/) const {
    return engine.evaluator.prepare_key(engine.product_key, key.method);
  }

  Value operator()(const op::Combine& combine, In in) const {
    ckks::Sum sum{.level = combine.level, .product_weight = combine.product_weight};
    auto next = in.begin();
    for (const mpz_class& weight : combine.weights)
      sum.terms.push_back({&std::get<Ciphertext>(**next++), weight});
    for (; sum.products.size() < combine.products; next += 2)
      sum.products.emplace_back(&std::get<ckks::Factor>(*next[0]), &std::get<ckks::Factor>(*next[1]));
    Ciphertext result = engine.evaluator.evaluate(
        sum, combine.method ? &std::get<rlwe::KeySwitcher>(**next) : nullptr, combine.result_level);
    engine.evaluator.add_constant(result, combine.constant);
    return result;
  }

  Value operator()(const op::Accumulate& /*sum*/, In in) const { return copy_of(*in[0]); }

  Value operator()(const op::Average& average, In in) const {
    std::vector<Ciphertext> values;
    for (const Value* value : in) values.push_back(copy_of(*value));
    const std::size_t rows = engine.setting.rows(average.method.level).size();
    return engine.evaluator.average_slots(std::move(values), [&](std::size_t stage) {
      return rlwe::Rotator(engine.ring, engine.setting.rotations()[stage],
                           read_rotation_key(engine.key, stage, rows), engine.setting.gadget(average.method));
    });
  }

  Value operator()(const op::Pick& pick, In in) const {
    return lowered(std::get<std::vector<Ciphertext>>(*in[0])[pick.index], pick.level);
  }

  Value operator()(const op::Store& store, In in) const {
    const std::size_t batch = engine.job.circuit.summary_rows > 0 ? store.row : index;
    const ckks::Sum sum{store.level, {{&std::get<Ciphertext>(*in[0]), store.is_zero ? 0 : 1}}};
    engine.output.store(batch, store.output, store.wire, 0,
                        engine.evaluator.evaluate(sum, nullptr, store.level));
    return {};
  }

  void accumulate(Value& total, const Value& term) const {
    engine.evaluator.add(std::get<Ciphertext>(total), std::get<Ciphertext>(term));
  }

  [[nodiscard]] Ciphertext lowered(const Ciphertext& value, std::size_t level) const {
    return engine.evaluator.evaluate({level, {{&value}}}, nullptr, level);
  }
  [[nodiscard]] Ciphertext copy_of(const Value& value) const {
    return lowered(std::get<Ciphertext>(value), std::get<Ciphertext>(value).basis().size());
  }

  const Engine& engine;
  std::size_t index = 0;
  /// By gate. The mask of a full batch is left out, since it is a constant.
  std::map<Wire, ckks::Values> public_values;
};

template <typename Operation>
std::vector<Operation> operations(const plan::reals::Schedule& schedule, const plan::Section& section) {
  std::vector<Operation> found;
  for (std::size_t step = section.first; step < section.last; ++step)
    if (const auto* operation = std::get_if<Operation>(&schedule.steps[step].operation))
      found.push_back(*operation);
  return found;
}

Batch make_batch(const Engine& engine, real::Interpreter& interpreter, const plan::Section& section,
                 std::size_t index) {
  const io::RowLayout::Batch rows = engine.job.row_layout.batch(index);
  const std::size_t slots = engine.setting.slots();
  Batch batch{engine, index};
  std::vector<real::Id> nodes;
  std::vector<std::pair<Normaliser, ckks::Values*>> columns;
  for (const op::Encode& encode : operations<op::Encode>(engine.job.schedule, section)) {
    const real::Gate& gate = engine.job.circuit.gates[encode.gate];
    if (batch.public_values.contains(encode.gate) ||
        (gate.kind == real::Gate::Kind::mask && rows.rows == slots))
      continue;
    ckks::Values& values = batch.public_values[encode.gate] = ckks::Values(slots);
    if (gate.kind == real::Gate::Kind::mask) {
      std::fill_n(values.begin(), rows.rows, ckks::kOne);
      continue;
    }
    nodes.push_back(gate.source);
    columns.emplace_back(Normaliser(gate.range), &values);
  }
  if (nodes.empty()) return batch;
  interpreter.for_each_row(nodes, rows.first_row, rows.rows, [&](std::size_t row) {
    for (std::size_t at = 0; at < nodes.size(); ++at)
      (*columns[at].second)[row - rows.first_row] = columns[at].first.to_slot(interpreter[nodes[at]]);
  });
  for (auto& [wire, values] : batch.public_values)
    if (!engine.job.circuit.gates[wire].masked)
      std::ranges::fill(std::span(values).subspan(rows.rows), ckks::Fixed{values[0]});
  return batch;
}

}  // namespace

std::uint64_t public_bytes(const Job& job, std::size_t slots) {
  std::size_t most = 0;
  for (const plan::Section& section : job.schedule.sections) {
    std::set<Wire> gates;
    for (const op::Encode& encode : operations<op::Encode>(job.schedule, section)) gates.insert(encode.gate);
    most = std::max(most, gates.size());
  }
  return most * slots * sizeof(ckks::Values::value_type);
}

void run_job(const Job& job, real::Interpreter& interpreter, const io::ContainerReader& key,
             Destination& output, const MemoryFit& memory, const Options& options) {
  const Parameters& parameters = key.header().parameters;
  const std::unique_ptr<ring::Ring> ring =
      ring::make_ring(parameters.shape(), parameters.backend(*options.backend));
  Engine engine{job, key, output, parameters.real_setting(), *ring};

  const plan::Section all{0, job.schedule.steps.size()};
  const bool multiplies = !operations<op::PrepareKey>(job.schedule, all).empty();
  std::size_t rotation_level = 0;
  for (const op::Average& average : operations<op::Average>(job.schedule, all))
    rotation_level = std::max(rotation_level, average.method.level);
  verify_unused_keys(key, multiplies, engine.setting.rows(rotation_level).size());
  if (multiplies) engine.product_key = read_product_key(key).relinearisation;

  Walker<plan::reals::Step, Value>(job.schedule.steps, job.schedule.sections, job.forecast, memory, output, 1,
                                   options.progress)
      .run(0, [&](const plan::Section& section, std::size_t index) {
        return make_batch(engine, interpreter, section, index);
      });
}

}  // namespace hetool::runtime::reals
