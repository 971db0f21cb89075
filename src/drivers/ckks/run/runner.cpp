#include "drivers/ckks/run/runner.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <variant>

#include "drivers/ckks/run/values.h"
#include "engine/key_file.h"
#include "engine/walker.h"
#include "schemes/ckks/evaluator.h"
#include "schemes/ckks/parameters.h"

namespace hetool::ckks {
namespace {

using Result = std::variant<std::monostate, Ciphertext, Factor, rlwe::KeySwitcher, std::vector<Ciphertext>>;

/// What all batches share.
struct Shared {
  const Circuit& circuit;
  const Schedule& schedule;
  const engine::Run& run;
  const Context& context;
  const ring::Ring& ring;
  Evaluator evaluator{ring, context};
  Encoder encoder{ring.arithmetic()};
  rlwe::SwitchingKey product_key;
};

/// The domain of ciphertexts.
struct Batch {
  using In = const schedule::Inputs<Result>&;

  Result operator()(const op::Load& load, In /*in*/) const {
    Ciphertext stored = shared.run.feeds[load.input].read(index, load.wire, 0);
    return stored.basis().size() > load.level ? lowered(stored, load.level) : std::move(stored);
  }

  Result operator()(const op::Encode& encode, In /*in*/) const {
    Ciphertext plain;
    rns::Poly& part =
        plain.parts.emplace_back(shared.ring.arithmetic().zero(shared.context.basis(encode.level)));
    if (const auto found = public_values.find(encode.gate); found != public_values.end())
      shared.encoder.add(part, found->second, encode.scale.to_fraction());
    else
      shared.encoder.add(part, kOne, encode.scale.to_fraction());
    return plain;
  }

  Result operator()(const op::Prepare& factor, In in) const {
    return shared.evaluator.prepare(std::get<Ciphertext>(*in[0]), factor.level, factor.weight);
  }

  Result operator()(const op::PrepareKey& key, In /*in*/) const {
    return shared.evaluator.prepare_key(shared.product_key, key.method);
  }

  Result operator()(const op::Combine& combine, In in) const {
    Sum sum{.level = combine.level, .product_weight = combine.product_weight};
    auto next = in.begin();
    for (const mpz_class& weight : combine.weights)
      sum.terms.push_back({&std::get<Ciphertext>(**next++), weight});
    for (; sum.products.size() < combine.products; next += 2)
      sum.products.emplace_back(&std::get<Factor>(*next[0]), &std::get<Factor>(*next[1]));
    Ciphertext result = shared.evaluator.evaluate(
        sum, combine.method ? &std::get<rlwe::KeySwitcher>(**next) : nullptr, combine.result_level);
    shared.evaluator.add_constant(result, combine.constant);
    return result;
  }

  Result operator()(const op::Accumulate& /*sum*/, In in) const { return copy_of(*in[0]); }

  Result operator()(const op::Average& average, In in) const {
    std::vector<Ciphertext> values;
    for (const Result* value : in) values.push_back(copy_of(*value));
    return shared.evaluator.average_slots(std::move(values), rotators(average.method));
  }

  Result operator()(const op::Pack& pack, In in) const {
    std::vector<Sum::Term> cells;
    for (const Result* cell : in) cells.push_back({&std::get<Ciphertext>(*cell), pack.weights[cells.size()]});
    return shared.evaluator.pack_means(cells, pack.method.level, rotators(pack.method));
  }

  Result operator()(const op::Pick& pick, In in) const {
    return lowered(std::get<std::vector<Ciphertext>>(*in[0])[pick.index], pick.level);
  }

  Result operator()(const op::Store& store, In in) const {
    const std::size_t batch = shared.circuit.summary_rows > 0 ? store.row : index;
    shared.run.destination.store(batch, store.output, store.wire, 0,
                                 lowered(std::get<Ciphertext>(*in[0]), store.level, store.is_zero ? 0 : 1));
    return {};
  }

  void accumulate(Result& total, const Result& term) const {
    shared.evaluator.add(std::get<Ciphertext>(total), std::get<Ciphertext>(term));
  }

  [[nodiscard]] std::function<rlwe::Rotator(std::size_t)> rotators(const KeySwitch& method) const {
    return [this, method](std::size_t stage) {
      const std::size_t exponent = shared.context.rotations()[stage];
      return rlwe::Rotator(shared.ring, exponent,
                           engine::read_key(shared.run.key, KeyPurpose::rotation(exponent),
                                            shared.context.rows(method.level).size()),
                           shared.context.gadget(method));
    };
  }
  [[nodiscard]] Ciphertext lowered(const Ciphertext& value, std::size_t level, int weight = 1) const {
    return shared.evaluator.evaluate({level, {{&value, weight}}}, nullptr, level);
  }
  [[nodiscard]] Ciphertext copy_of(const Result& value) const {
    return lowered(std::get<Ciphertext>(value), std::get<Ciphertext>(value).basis().size());
  }

  const Shared& shared;
  std::size_t index = 0;
  /// By gate. The mask of a full batch is left out, since it is a constant.
  std::map<Wire, Values> public_values;
};

/// The public gates that a section encodes.
std::set<Wire> encoded_gates(const Schedule& schedule, const schedule::Section& section) {
  std::set<Wire> gates;
  for (std::size_t step = section.first; step < section.last; ++step)
    if (const auto* encode = std::get_if<op::Encode>(&schedule.steps[step].operation))
      gates.insert(encode->gate);
  return gates;
}

Batch make_batch(const Shared& shared, language::Interpreter& interpreter, const schedule::Section& section,
                 std::size_t index) {
  const format::RowLayout::Batch rows = shared.run.rows.batch(index);
  const std::size_t slots = shared.context.slots();
  Batch batch{shared, index};
  std::vector<language::NodeId> nodes;
  std::vector<std::tuple<const Gate*, Normaliser, Values*>> columns;
  for (const Wire wire : encoded_gates(shared.schedule, section)) {
    const Gate& gate = shared.circuit.gates[wire];
    if (gate.kind == Gate::Kind::mask && rows.rows == slots) continue;
    Values& values = batch.public_values[wire] = Values(slots);
    if (gate.kind == Gate::Kind::mask) {
      std::fill_n(values.begin(), rows.rows, kOne);
      continue;
    }
    nodes.push_back(gate.source);
    columns.emplace_back(&gate, Normaliser(gate.range), &values);
  }
  if (nodes.empty()) return batch;
  interpreter.for_each_row(nodes, rows.first_row, rows.rows, [&](std::size_t row) {
    for (const auto& [gate, normaliser, values] : columns)
      (*values)[row - rows.first_row] = normaliser.to_slot(
          gate->wire == 0 ? interpreter.real(gate->source)
                          : Real(mpz_tstbit(interpreter.integer(gate->source).get_mpz_t(), gate->wire - 1)));
  });
  for (auto& [wire, values] : batch.public_values)
    if (!shared.circuit.gates[wire].masked)
      std::ranges::fill(std::span(values).subspan(rows.rows), Fixed{values[0]});
  return batch;
}

}  // namespace

std::uint64_t public_bytes(const Schedule& schedule, std::size_t slots) {
  std::size_t most = 0;
  for (const schedule::Section& section : schedule.sections)
    most = std::max(most, encoded_gates(schedule, section).size());
  return most * slots * sizeof(Values::value_type);
}

void run_schedule(const Circuit& circuit, const Schedule& schedule, language::Interpreter& interpreter,
                  const engine::Run& run) {
  const std::unique_ptr<ring::Ring> ring = run.parameters().make_ring(*run.options.backend);
  Shared shared{circuit, schedule, run, context_of(run.parameters()), *ring};
  if (std::ranges::any_of(schedule.steps, &Step::prepares_key))
    shared.product_key = engine::read_product_key(run.key).relinearisation;
  engine::Walker<Step, Result>(schedule.steps, schedule.sections, run)
      .run(0, [&](const schedule::Section& section, std::size_t index) {
        return make_batch(shared, interpreter, section, index);
      });
}

}  // namespace hetool::ckks
