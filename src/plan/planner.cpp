#include "plan/planner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

#include "plan/tolerance.h"
#include "schemes/bfv/levels.h"

namespace hetool::plan {
namespace {

using bfv::Estimate;

/// The domain of noise bounds.
struct NoiseDomain {
  using In = const Inputs<Estimate>&;

  Estimate operator()(const op::Load& load, In /*in*/) const { return inputs[load.input.port].value(); }
  Estimate operator()(const op::Sum& sum, In in) const {
    return model.sum(weighted_terms(in, sum.weights, model), !sum.plain.empty(), sum.level);
  }
  Estimate operator()(const op::Mask& mask, In /*in*/) const { return model.mask(mask.level); }
  Estimate operator()(const op::Lift& lift, In in) const {
    return model.lift(*in[0], *in[1], lift.side, lift.tensor);
  }
  Estimate operator()(const op::PrepareKey& /*key*/, In /*in*/) const { return {}; }
  Estimate operator()(const op::Multiply& product, In in) const {
    return model.multiply(*in[0], *in[1], product.method);
  }
  Estimate operator()(const op::MultiplyPlain& product, In in) const {
    return model.multiply_plain(*in[0], product.level);
  }
  Estimate operator()(const op::Accumulate& sum, In in) const {
    return model.accumulate(*in[0], batches, sum.level);
  }
  Estimate operator()(const op::PrepareRotations& /*keys*/, In /*in*/) const { return {}; }
  Estimate operator()(const op::SumSlots& sum, In in) const { return model.sum_slots(*in[0], sum.method); }
  Estimate operator()(const op::Store& store, In in) {
    Estimate& column = outputs[store.output.port];
    column = {in[0]->level, column.noise.max(in[0]->noise)};
    return {};
  }

  const bfv::NoiseModel& model;
  const InputEstimates& inputs;
  std::size_t batches;
  std::vector<Estimate>& outputs;
};

/// Turns nodes into steps. Each rounding may add 2^-margin of what its place tolerates.
class StepWriter {
 public:
  StepWriter(const std::vector<Node>& nodes, const InputEstimates& inputs, const bfv::NoiseModel& model,
             const Tolerances& tolerances, double margin)
      : nodes_(nodes), inputs_(inputs), model_(model), tolerances_(tolerances), margin_(margin) {}

  Schedule write() && {
    choose_levels();
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      if (index == 0 || nodes_[index].phase != nodes_[index - 1].phase) begin_section(nodes_[index].phase);
      results_.push_back(write_node(index));
      for (const PortBit& output : nodes_[index].outputs)
        add({op::Store{output}, {lowered(results_[index], levels_[index], output_levels_[output.port])}});
      sections_.back().last = steps_.size();
    }
    return {std::move(steps_), std::move(sections_)};
  }

 private:
  /// Whole bits, so that like products get one method and can share operands and keys.
  [[nodiscard]] double allowance(double tolerance) const { return std::floor(tolerance - margin_); }

  void choose_levels() {
    const std::size_t top = model_.setting().top_level();
    for (const double tolerance : tolerances_.output_ports)
      output_levels_.push_back(bfv::choose_level(model_, allowance(tolerance), top));
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      const Node& node = nodes_[index];
      if (node.kind == Node::Kind::load)
        levels_.push_back(inputs_[node.input.port].value().level);
      else if (node.kind == Node::Kind::product)
        levels_.push_back(method_of(index).result_level);
      else if (node.kind == Node::Kind::accumulate)
        levels_.push_back(working_level(index));
      else
        levels_.push_back(
            bfv::choose_level(model_, allowance(tolerances_.results[index]), working_level(index)));
      for (const PortBit& output : node.outputs)
        output_levels_[output.port] = std::min(output_levels_[output.port], levels_.back());
    }
  }

  [[nodiscard]] std::size_t lowest_operand_level(std::size_t index) const {
    std::size_t level = model_.setting().top_level();
    for (const std::size_t operand : nodes_[index].operands) level = std::min(level, levels_[operand]);
    return level;
  }

  /// Where a node that is no load and no product of ciphertexts does its work, before its result may drop.
  [[nodiscard]] std::size_t working_level(std::size_t index) const {
    if (nodes_[index].kind == Node::Kind::sum) return lowest_operand_level(index);
    if (nodes_[index].kind == Node::Kind::sum_slots) return rotation_of(index).level;
    return bfv::choose_level(model_, allowance(tolerances_.operands[index]), lowest_operand_level(index));
  }

  [[nodiscard]] bfv::KeySwitch rotation_of(std::size_t index) const {
    return bfv::choose_rotation(model_, allowance(tolerances_.operands[index]));
  }

  const bfv::ProductMethod& method_of(std::size_t index) {
    const double operands = allowance(tolerances_.operands[index]);
    const double result = allowance(tolerances_.results[index]);
    const std::size_t highest = lowest_operand_level(index);
    const auto [entry, is_new] = methods_.try_emplace({operands, result, highest});
    if (is_new) entry->second = bfv::choose_product(model_, operands, result, highest);
    return entry->second;
  }

  std::size_t write_node(std::size_t index) {
    const Node& node = nodes_[index];
    if (node.kind == Node::Kind::load) return add({op::Load{node.input, levels_[index]}});
    if (node.kind == Node::Kind::sum) {
      Step step{op::Sum{node.plain, levels_[index], node.weights}};
      for (const std::size_t operand : node.operands) step.inputs.push_back(results_[operand]);
      return add(std::move(step));
    }
    if (node.kind == Node::Kind::product) return write_product(node, method_of(index));

    const std::size_t operand = results_[node.operands[0]];
    const std::size_t level = working_level(index);
    // The running sum is whole only after its section, so no step in that may read it.
    if (node.kind == Node::Kind::accumulate) return add({op::Accumulate{level}, {operand}});
    if (node.kind == Node::Kind::plain_product)
      return lowered(add({op::MultiplyPlain{node.plain, level}, {operand}}), level, levels_[index]);
    const bfv::KeySwitch method = rotation_of(index);
    const std::size_t keys = add_once(shared_.rotations, method, {op::PrepareRotations{method}});
    return lowered(add({op::SumSlots{method}, {operand, keys}}), level, levels_[index]);
  }

  std::size_t write_product(const Node& node, const bfv::ProductMethod& method) {
    const std::size_t key =
        add_once(shared_.keys, method.relinearisation, {op::PrepareKey{method.relinearisation}});
    const std::size_t left = lift(node.operands[0], node.depth, bfv::Side::left, method.tensor);
    const std::size_t right = lift(node.operands[1], node.depth, bfv::Side::right, method.tensor);
    return add({op::Multiply{method}, {left, right, key}});
  }

  /// No path passes through two products of one depth, so those may share masks and lifted operands.
  std::size_t lift(std::size_t operand, std::size_t depth, bfv::Side side, const bfv::Tensor& tensor) {
    const std::size_t mask =
        add_once(shared_.masks, {depth, side, tensor.level}, {op::Mask{tensor.level, steps_.size()}});
    return add_once(shared_.lifts, {operand, mask, tensor},
                    {op::Lift{side, tensor}, {results_[operand], mask}});
  }

  std::size_t lowered(std::size_t value, std::size_t from, std::size_t to) {
    return from == to ? value : add({op::Sum{{Gate::Kind::sum}, to}, {value}});
  }

  void begin_section(const Phase& phase) {
    sections_.push_back({steps_.size(), steps_.size(), phase.each_batch});
    shared_ = {};
  }

  std::size_t add(Step step) {
    steps_.push_back(std::move(step));
    return steps_.size() - 1;
  }

  template <typename Key>
  std::size_t add_once(std::map<Key, std::size_t>& known, const Key& key, Step step) {
    const auto [entry, is_new] = known.try_emplace(key, steps_.size());
    if (is_new) add(std::move(step));
    return entry->second;
  }

  const std::vector<Node>& nodes_;
  const InputEstimates& inputs_;
  const bfv::NoiseModel& model_;
  const Tolerances& tolerances_;
  double margin_;

  std::vector<std::size_t> levels_;
  std::vector<std::size_t> output_levels_;
  std::map<std::tuple<double, double, std::size_t>, bfv::ProductMethod> methods_;

  std::vector<Step> steps_;
  /// The step that gives each node.
  std::vector<std::size_t> results_;
  std::vector<Section> sections_;
  /// Steps whose results serve several others of one section.
  struct {
    std::map<bfv::Relinearisation, std::size_t> keys;
    std::map<bfv::KeySwitch, std::size_t> rotations;
    std::map<std::tuple<std::size_t, bfv::Side, std::size_t>, std::size_t> masks;
    std::map<std::tuple<std::size_t, std::size_t, bfv::Tensor>, std::size_t> lifts;
  } shared_;
};

void require_keys(const Circuit& circuit, const std::vector<Node>& nodes, const bfv::Setting& setting) {
  const auto has = [&nodes](Node::Kind kind) { return std::ranges::count(nodes, kind, &Node::kind) > 0; };
  const bool lacks_products = has(Node::Kind::product) && !setting.can_multiply();
  if (lacks_products || (has(Node::Kind::sum_slots) && !setting.can_sum_slots()))
    throw Error(ExitCode::wrong_result,
                fmt::format("{} {}, but these parameters have no key for that", circuit.name(),
                            lacks_products ? "multiplies" : "adds over rows"),
                "make parameters for it with hetool paramgen --circuit, -e or --depth");
}

}  // namespace

Schedule make_schedule(const Circuit& circuit, const InputEstimates& inputs, const bfv::NoiseModel& model,
                       std::size_t batches) {
  const std::vector<Node> nodes = build_dataflow(circuit, inputs);
  require_keys(circuit, nodes, model.setting());
  const Tolerances tolerances = find_tolerances(nodes, inputs, circuit.outputs().size(), model, batches);

  // The narrowest margin is fastest and costs a few bits in all. Wider ones win them back if they are needed.
  Schedule schedule;
  for (const double margin : {3.0, 5.0, 10.0}) {
    schedule = StepWriter(nodes, inputs, model, tolerances, margin).write();
    schedule.outputs.resize(circuit.outputs().size());
    schedule.budget_bits = std::numeric_limits<double>::infinity();
    NoiseDomain domain{model, inputs, batches, schedule.outputs};
    walk<Estimate>(schedule.steps, domain);
    for (Estimate& output : schedule.outputs) {
      // Judge the bound as a file will hold it.
      output.noise = output.noise.as_stored();
      schedule.budget_bits = std::min(schedule.budget_bits, model.budget_bits(output.noise));
    }
    if (schedule.budget_bits >= bfv::kMinBudgetBits) break;
  }
  return schedule;
}

}  // namespace hetool::plan
