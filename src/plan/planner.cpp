#include "plan/planner.h"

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
  Estimate operator()(const op::Store& store, In in) {
    Estimate& column = outputs[store.output.port];
    column = {in[0]->level, column.noise.max(in[0]->noise)};
    return {};
  }

  const bfv::NoiseModel& model;
  const InputEstimates& inputs;
  std::vector<Estimate>& outputs;
};

/// Turns nodes into steps. Each rounding may add 2^-margin of what its place tolerates.
class StepWriter {
 public:
  StepWriter(const std::vector<Node>& nodes, const InputEstimates& inputs, const bfv::NoiseModel& model,
             const Tolerances& tolerances, double margin)
      : nodes_(nodes), inputs_(inputs), model_(model), tolerances_(tolerances), margin_(margin) {}

  std::vector<Step> write() && {
    choose_levels();
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      results_.push_back(write_node(index));
      for (const PortBit& output : nodes_[index].outputs) {
        const std::size_t level = output_levels_[output.port];
        const std::size_t value = level == levels_[index]
                                      ? results_[index]
                                      : add({op::Sum{{Gate::Kind::sum}, level}, {results_[index]}});
        add({op::Store{output}, {value}});
      }
    }
    return std::move(steps_);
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
      else if (node.kind == Node::Kind::sum)
        levels_.push_back(
            bfv::choose_level(model_, allowance(tolerances_.results[index]), lowest_operand_level(index)));
      else
        levels_.push_back(method_of(index).result_level);
      for (const PortBit& output : node.outputs)
        output_levels_[output.port] = std::min(output_levels_[output.port], levels_.back());
    }
  }

  [[nodiscard]] std::size_t lowest_operand_level(std::size_t index) const {
    std::size_t level = model_.setting().top_level();
    for (const std::size_t operand : nodes_[index].operands) level = std::min(level, levels_[operand]);
    return level;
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
    const bfv::ProductMethod& method = method_of(index);
    const std::size_t key = add_once(keys_, method.relinearisation, {op::PrepareKey{method.relinearisation}});
    const std::size_t left = lift(node.operands[0], node.depth, bfv::Side::left, method.tensor);
    const std::size_t right = lift(node.operands[1], node.depth, bfv::Side::right, method.tensor);
    return add({op::Multiply{method}, {left, right, key}});
  }

  /// No path passes through two products of one depth, so those may share masks and lifted operands.
  std::size_t lift(std::size_t operand, std::size_t depth, bfv::Side side, const bfv::Tensor& tensor) {
    const std::size_t mask =
        add_once(masks_, {depth, side, tensor.level}, {op::Mask{tensor.level, masks_.size()}});
    return add_once(lifts_, {operand, mask, tensor}, {op::Lift{side, tensor}, {results_[operand], mask}});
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
  std::map<bfv::Relinearisation, std::size_t> keys_;
  std::map<std::tuple<std::size_t, bfv::Side, std::size_t>, std::size_t> masks_;
  std::map<std::tuple<std::size_t, std::size_t, bfv::Tensor>, std::size_t> lifts_;
};

}  // namespace

Schedule make_schedule(const Circuit& circuit, const InputEstimates& inputs, const bfv::NoiseModel& model) {
  const std::vector<Node> nodes = build_dataflow(circuit, inputs);
  if (!model.setting().can_multiply() && std::ranges::count(nodes, Node::Kind::product, &Node::kind) > 0)
    throw Error(ExitCode::wrong_result,
                circuit.name() + " multiplies, but these parameters have no special modulus for products",
                "make parameters for it with hetool paramgen --circuit or --depth");
  const Tolerances tolerances = find_tolerances(nodes, inputs, circuit.outputs().size(), model);

  // The narrowest margin is fastest and costs a few bits in all. Wider ones win them back if they are needed.
  Schedule schedule;
  for (const double margin : {3.0, 5.0, 10.0}) {
    schedule = {StepWriter(nodes, inputs, model, tolerances, margin).write(),
                std::vector<Estimate>(circuit.outputs().size()), std::numeric_limits<double>::infinity()};
    NoiseDomain domain{model, inputs, schedule.outputs};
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
