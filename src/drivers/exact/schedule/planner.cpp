#include "drivers/exact/schedule/planner.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

#include "drivers/exact/schedule/tolerance.h"
#include "os/memory_limits.h"
#include "schemes/exact/levels.h"
#include "schemes/exact/product_rules.h"

namespace hetool::exact {
namespace {

/// The domain of noise bounds.
struct NoiseDomain {
  using In = const schedule::Inputs<Estimate>&;

  Estimate operator()(const op::Load& load, In /*in*/) const { return inputs[load.input.port].value(); }
  Estimate operator()(const op::Sum& sum, In in) const {
    return model.sum(weighted_terms(in, sum.weights, model), !sum.plain.empty(), sum.level);
  }
  Estimate operator()(const op::Mask& mask, In /*in*/) const { return model.mask(mask.level); }
  Estimate operator()(const op::Lift& lift, In in) const {
    return model.lift(*in[0], lift.side, lift.tensor);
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
  Estimate operator()(const op::Rotate& rotation, In in) const {
    return model.rotate(*in[0], rotation.method);
  }
  Estimate operator()(const op::SumSlots& sum, In in) const { return model.sum_slots(*in[0], sum.method); }
  Estimate operator()(const op::Store& store, In in) {
    Estimate& column = outputs[store.output.port];
    column = {in[0]->level, column.noise.max(in[0]->noise)};
    return {};
  }

  const NoiseModel& model;
  const InputEstimates& inputs;
  std::size_t batches;
  std::vector<Estimate>& outputs;
};

/// Turns nodes into steps. Each rounding may add 2^-margin of what its place tolerates.
class StepWriter {
 public:
  StepWriter(const std::vector<Node>& nodes, const InputEstimates& inputs, const NoiseModel& model,
             const Tolerances& tolerances, double margin, std::size_t batches)
      : nodes_(nodes),
        inputs_(inputs),
        model_(model),
        tolerances_(tolerances),
        margin_(margin),
        outputs_(tolerances.output_ports.size()),
        noise_{model, inputs, batches, outputs_} {}

  Schedule write(std::size_t shards) && {
    choose_levels();
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      if (index == 0 || nodes_[index].phase != nodes_[index - 1].phase) begin_section(nodes_[index].phase);
      results_.push_back(write_node(index));
      for (const PortBit& output : nodes_[index].outputs)
        add({op::Store{output}, {lowered(results_[index], levels_[index], output_levels_[output.port])}});
      sections_.back().last = steps_.size();
    }
    double budget_bits = std::numeric_limits<double>::infinity();
    for (Estimate& output : outputs_) {
      // Judge the bound as a file will hold it.
      output.noise = output.noise.shifted(std::log2(shards)).as_stored();
      budget_bits = std::min(budget_bits, model_.budget_bits(output.noise));
    }
    return {std::move(steps_), std::move(sections_), std::move(outputs_), budget_bits};
  }

 private:
  /// Whole bits, so that like products get one method and can share operands and keys.
  [[nodiscard]] double allowance(double tolerance) const { return std::floor(tolerance - margin_); }

  void choose_levels() {
    const std::size_t top = model_.context().top_level();
    for (const double tolerance : tolerances_.output_ports)
      output_levels_.push_back(choose_level(model_, allowance(tolerance), top));
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      const Node& node = nodes_[index];
      if (node.kind == Node::Kind::load)
        levels_.push_back(inputs_[node.input.port].value().level);
      else if (node.kind == Node::Kind::product)
        levels_.push_back(product_level(index));
      else if (node.kind == Node::Kind::accumulate)
        levels_.push_back(working_level(index));
      else
        levels_.push_back(choose_level(model_, allowance(tolerances_.results[index]), working_level(index)));
      for (const PortBit& output : node.outputs)
        output_levels_[output.port] = std::min(output_levels_[output.port], levels_.back());
    }
  }

  [[nodiscard]] std::size_t lowest_operand_level(std::size_t index) const {
    std::size_t level = model_.context().top_level();
    for (const std::size_t operand : nodes_[index].operands) level = std::min(level, levels_[operand]);
    return level;
  }

  /// Where a node that is no load and no product of ciphertexts does its work, before its result may drop.
  [[nodiscard]] std::size_t working_level(std::size_t index) const {
    if (nodes_[index].kind == Node::Kind::sum) return lowest_operand_level(index);
    if (nodes_[index].kind == Node::Kind::sum_slots || nodes_[index].kind == Node::Kind::rotate)
      return rotation_of(index).level;
    return choose_level(model_, allowance(tolerances_.operands[index]), lowest_operand_level(index));
  }

  [[nodiscard]] KeySwitch rotation_of(std::size_t index) const {
    return choose_rotation(model_, allowance(tolerances_.operands[index]));
  }

  [[nodiscard]] std::size_t product_level(std::size_t index) const {
    return choose_level(model_, allowance(tolerances_.results[index]), lowest_operand_level(index));
  }

  const ProductMethod& method_of(std::size_t index) {
    ProductNeeds needs{allowance(tolerances_.operands[index]), allowance(tolerances_.results[index]),
                       lowest_operand_level(index)};
    if (!model_.rules().masks()) {
      double bits = 0;
      for (const std::size_t operand : nodes_[index].operands)
        bits += estimates_[results_[operand]].noise.size_bits();
      needs.operand_bits = std::round(bits) / 2;
    }
    const auto [entry, is_new] = methods_.try_emplace(needs);
    if (is_new) {
      entry->second = model_.rules().choose(model_, needs);
      entry->second.result_level = levels_[index];
    }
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
    const KeySwitch method = rotation_of(index);
    const bool is_single = node.kind == Node::Kind::rotate;
    const op::PrepareRotations prepare{
        method, is_single ? std::vector{ring::Rotation{node.exponent}} : model_.context().rotations()};
    const std::size_t keys = add_once(shared_.rotations, {method, node.exponent}, {prepare});
    return lowered(add(is_single ? Step{op::Rotate{method}, {operand, keys}}
                                 : Step{op::SumSlots{method}, {operand, keys}}),
                   level, levels_[index]);
  }

  std::size_t write_product(const Node& node, const ProductMethod& method) {
    const std::size_t key =
        add_once(shared_.keys, method.relinearisation, {op::PrepareKey{method.relinearisation}});
    const std::size_t left = lift(node.operands[0], node.depth, Side::left, method.tensor);
    const std::size_t right = lift(node.operands[1], node.depth, Side::right, method.tensor);
    return add({op::Multiply{method}, {left, right, key}});
  }

  /// No path passes through two products of one depth, so those may share masks and lifted operands.
  std::size_t lift(std::size_t operand, std::size_t depth, Side side, const Tensor& tensor) {
    if (!model_.rules().masks())
      return add_once(shared_.lifts, {operand, 0, tensor}, {op::Lift{side, tensor}, {results_[operand]}});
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
    os::watch_memory("planning");
    estimates_.push_back(schedule::apply(step, noise_, estimates_));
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
  const NoiseModel& model_;
  const Tolerances& tolerances_;
  double margin_;

  std::vector<std::size_t> levels_;
  std::vector<std::size_t> output_levels_;
  std::map<ProductNeeds, ProductMethod> methods_;

  std::vector<Step> steps_;
  /// The noise of each step, and of each output port.
  std::vector<Estimate> estimates_;
  std::vector<Estimate> outputs_;
  NoiseDomain noise_;
  /// The step that gives each node.
  std::vector<std::size_t> results_;
  std::vector<schedule::Section> sections_;
  /// Steps whose results serve several others of one section.
  struct {
    std::map<Relinearisation, std::size_t> keys;
    std::map<std::pair<KeySwitch, std::size_t>, std::size_t> rotations;
    std::map<std::tuple<std::size_t, Side, std::size_t>, std::size_t> masks;
    std::map<std::tuple<std::size_t, std::size_t, Tensor>, std::size_t> lifts;
  } shared_;
};

}  // namespace

Schedule make_schedule(const Circuit& circuit, const InputEstimates& inputs, const NoiseModel& model,
                       Extent extent, bool runs_anyway) {
  std::vector<bool> encrypted;
  for (const std::optional<Estimate>& input : inputs) encrypted.push_back(input.has_value());
  return make_schedule(build_dataflow(circuit, encrypted), circuit.outputs().size(), inputs, model, extent,
                       runs_anyway);
}

Schedule make_schedule(const std::vector<Node>& nodes, std::size_t output_ports, const InputEstimates& inputs,
                       const NoiseModel& model, Extent extent, bool runs_anyway) {
  const std::size_t batches = divide_rounding_up(extent.batches, extent.shards);
  const Tolerances tolerances = find_tolerances(nodes, inputs, output_ports, model, batches);

  // The narrowest margin is fastest and costs a few bits in all. Wider ones win them back if they are needed.
  Schedule schedule;
  for (const double margin : {3.0, 5.0, 10.0}) {
    schedule = StepWriter(nodes, inputs, model, tolerances, margin, batches).write(extent.shards);
    if (schedule.budget_bits >= kMinBudgetBits) return schedule;
  }
  // The true noise falls further behind its bound with each product, and only roundings that stay below it
  // leave it a chance.
  constexpr double kFreshGapBits = 20;
  constexpr double kMostGapBits = 100;
  double depth = 0;
  for (const Node& node : nodes) depth = std::max(depth, static_cast<double>(node.depth));
  return runs_anyway ? StepWriter(nodes, inputs, model, tolerances,
                                  kFreshGapBits + std::min(depth, kMostGapBits), batches)
                           .write(extent.shards)
                     : schedule;
}

}  // namespace hetool::exact
