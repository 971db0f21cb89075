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
    const std::size_t factors = 2 * product.terms;
    Estimate total =
        model.multiply({in.begin(), in.begin() + static_cast<std::ptrdiff_t>(factors)}, product.method);
    if (!product.hoisting) return total;
    const Estimate rotated = model.rotate(*in[factors + 1], *product.hoisting, in.size() - factors - 2);
    return model.sum({{&total}, {&rotated}}, false, total.level);
  }
  Estimate operator()(const op::MultiplyPlain& product, In in) const {
    return model.multiply_plain(*in[0], product.level);
  }
  Estimate operator()(const op::Accumulate& sum, In in) const {
    return model.accumulate(*in[0], batches, sum.level);
  }
  Estimate operator()(const op::PrepareRotations& /*keys*/, In /*in*/) const { return {}; }
  Estimate operator()(const op::PrepareShift& /*key*/, In /*in*/) const { return {}; }
  Estimate operator()(const op::Hoist& /*hoist*/, In in) const { return *in[0]; }
  Estimate operator()(const op::Rotate& rotation, In in) const {
    return model.rotate(*in[0], rotation.method, in.size() - 1);
  }
  Estimate operator()(const op::SumSlots& sum, In in) const {
    return model.sum_slots(std::span(in).first(in.size() - 1), sum.method);
  }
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
             const Tolerances& tolerances, double margin, std::size_t batches, bool drops_on_load = false)
      : nodes_(nodes),
        inputs_(inputs),
        model_(model),
        tolerances_(tolerances),
        margin_(margin),
        drops_on_load_(drops_on_load),
        outputs_(tolerances.output_ports.size()),
        noise_{model, inputs, batches, outputs_} {}

  Schedule write(const Extent& extent) && {
    // All rotations of a value share its digits, so the least tolerant one decides.
    for (std::size_t index = 0; index < nodes_.size(); ++index)
      if (nodes_[index].kind == Node::Kind::rotate) {
        double& least =
            hoisting_tolerances_.try_emplace(nodes_[index].operands[0], tolerances_.operands[index])
                .first->second;
        least = std::min(least, tolerances_.operands[index]);
      }
    choose_levels();
    find_joins();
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
      output.noise = output.noise.shifted(std::log2(extent.shards)).as_stored();
      budget_bits = std::min(
          budget_bits, model_.last_budget_bits(
                           extent.floods > 0 ? model_.flooded(output, extent.floods).estimate : output));
    }
    return {std::move(steps_), std::move(sections_), std::move(outputs_), budget_bits};
  }

 private:
  static constexpr std::size_t kNoStep = std::numeric_limits<std::size_t>::max();

  /// Whole bits, so that like products get one method and can share operands and keys.
  [[nodiscard]] double allowance(double tolerance) const { return std::floor(tolerance - margin_); }

  void choose_levels() {
    const std::size_t top = model_.context().top_level();
    for (const double tolerance : tolerances_.output_ports)
      output_levels_.push_back(choose_level(model_, allowance(tolerance), top));
    // A long sum drops its terms together, at the cost of one.
    std::vector<bool> drops_alone(nodes_.size());
    for (const Node& node : nodes_)
      for (const std::size_t operand : node.operands)
        if (drops_on_load_ && (!node.is_linear() || node.operands.size() <= 2)) drops_alone[operand] = true;
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      const Node& node = nodes_[index];
      if (node.kind == Node::Kind::load)
        levels_.push_back(drops_alone[index] ? choose_level(model_, allowance(tolerances_.results[index]),
                                                            stored_level(node))
                                             : stored_level(node));
      else if (node.kind == Node::Kind::product)
        levels_.push_back(product_level(index));
      else if (node.kind == Node::Kind::rotate)
        levels_.push_back(hoisting_of(node.operands[0]).level);
      else if (node.kind == Node::Kind::accumulate)
        levels_.push_back(working_level(index));
      else
        levels_.push_back(choose_level(model_, allowance(tolerances_.results[index]), working_level(index)));
      for (const PortBit& output : node.outputs)
        output_levels_[output.port] = std::min(output_levels_[output.port], levels_.back());
    }
  }

  /// A product and a rotation that only one sum reads become one step there.
  void find_joins() {
    std::vector<std::size_t> readers(nodes_.size());
    for (const Node& node : nodes_)
      for (const std::size_t operand : node.operands) readers[operand] += 1 + nodes_[operand].outputs.size();
    for (const Node& node : nodes_) {
      const std::vector<std::size_t>& operands = node.operands;
      if (node.kind != Node::Kind::sum) continue;
      const auto only_here = [&](Node::Kind kind) {
        return std::ranges::find_if(
            operands, [&](std::size_t at) { return nodes_[at].kind == kind && readers[at] == 1; });
      };
      const auto product = only_here(Node::Kind::product);
      const auto rotation = only_here(Node::Kind::rotate);
      if (product == operands.end() || rotation == operands.end() || levels_[*rotation] < levels_[*product])
        continue;
      joins_.emplace(*product, *rotation);
      joins_.emplace(*rotation, *product);
    }
  }

  [[nodiscard]] std::size_t stored_level(const Node& load) const {
    return inputs_[load.input.port].value().level;
  }

  [[nodiscard]] std::size_t lowest_operand_level(std::size_t index) const {
    std::size_t level = model_.context().top_level();
    for (const std::size_t operand : nodes_[index].operands) level = std::min(level, levels_[operand]);
    return level;
  }

  /// Where a node that is no load, no rotation and no product of ciphertexts does its work, before its result
  /// may drop.
  [[nodiscard]] std::size_t working_level(std::size_t index) const {
    if (nodes_[index].is_linear()) return lowest_operand_level(index);
    if (nodes_[index].kind == Node::Kind::sum_slots) return rotation_of(index).level;
    return choose_level(model_, allowance(tolerances_.operands[index]), lowest_operand_level(index));
  }

  [[nodiscard]] KeySwitch rotation_of(std::size_t index) const {
    return choose_rotation(model_, allowance(tolerances_.operands[index]));
  }

  [[nodiscard]] Hoisting hoisting_of(std::size_t operand) const {
    return choose_hoisting(model_, allowance(hoisting_tolerances_.at(operand)), levels_[operand]);
  }

  [[nodiscard]] std::size_t product_level(std::size_t index) const {
    return choose_level(model_, allowance(tolerances_.results[index]), lowest_operand_level(index));
  }

  const ProductMethod& method_of(std::size_t index) {
    ProductNeeds needs{allowance(tolerances_.operands[index]), allowance(tolerances_.results[index]),
                       lowest_operand_level(index)};
    const std::vector<std::size_t>& operands = nodes_[index].operands;
    const auto size = [&](std::size_t at) { return estimates_[results_[operands[at]]].noise.size_bits(); };
    for (std::size_t left = 0; !model_.rules().masks() && left < operands.size(); left += 2)
      needs.operand_bits = std::max(needs.operand_bits, std::round(size(left) + size(left + 1)) / 2);
    const auto [entry, is_new] = methods_.try_emplace(needs);
    if (is_new) {
      entry->second = model_.rules().choose(model_, needs);
      entry->second.result_level = levels_[index];
    }
    return entry->second;
  }

  std::size_t write_node(std::size_t index) {
    const Node& node = nodes_[index];
    if (node.kind == Node::Kind::load)
      return lowered(add({op::Load{node.input, stored_level(node)}}), stored_level(node), levels_[index]);
    if (node.is_linear()) {
      Step step{op::Sum{node.plain, levels_[index], node.weights, node.kind == Node::Kind::pack}};
      for (const std::size_t operand : node.operands)
        if (!joins_.contains(operand))
          step.inputs.push_back(results_[operand]);
        else if (nodes_[operand].kind == Node::Kind::product)
          step.inputs.push_back(write_product(operand));
      return add(std::move(step));
    }
    if (joins_.contains(index)) return kNoStep;
    if (node.kind == Node::Kind::product) return write_product(index);
    if (node.kind == Node::Kind::rotate)
      return add({op::Rotate{hoisting_of(node.operands[0])}, rotation_inputs(node)});

    const std::size_t operand = results_[node.operands[0]];
    const std::size_t level = working_level(index);
    // The running sum is whole only after its section, so no step in that may read it.
    if (node.kind == Node::Kind::accumulate) return add({op::Accumulate{level}, {operand}});
    if (node.kind == Node::Kind::plain_product)
      return lowered(add({op::MultiplyPlain{node.plain, level}, {operand}}), level, levels_[index]);
    const KeySwitch method = rotation_of(index);
    Step step{op::SumSlots{method}};
    for (const std::size_t value : node.operands) step.inputs.push_back(results_[value]);
    step.inputs.push_back(add_once(shared_.rotations, method, {op::PrepareRotations{method}}));
    return lowered(add(std::move(step)), level, levels_[index]);
  }

  std::vector<std::size_t> rotation_inputs(const Node& node) {
    const std::size_t operand = node.operands[0];
    const Hoisting method = hoisting_of(operand);
    std::vector<std::size_t> inputs{
        add_once(shared_.hoists, operand, {op::Hoist{method}, {results_[operand]}})};
    for (const std::size_t amount : node.amounts) {
      inputs.push_back(add_once(shared_.shifts, amount, {op::PrepareShift{amount, 0}}));
      std::size_t& rows = std::get<op::PrepareShift>(steps_[inputs.back()].operation).rows;
      rows = std::max(rows, divide_rounding_up(method.level, model_.context().row_primes()));
    }
    return inputs;
  }

  std::size_t key_for(const KeySwitch& method) {
    for (const std::size_t step : shared_.keys) {
      KeySwitch& ready = std::get<op::PrepareKey>(steps_[step].operation).method;
      if (!model_.context().shares_key(ready, method)) continue;
      ready.key_primes = std::max(ready.key_primes, method.key_primes);
      return step;
    }
    return shared_.keys.emplace_back(add({op::PrepareKey{method}}));
  }

  std::size_t write_product(std::size_t index) {
    const Node& node = nodes_[index];
    op::Multiply product{method_of(index), node.operands.size() / 2};
    const std::size_t key = key_for(product.method.relinearisation);
    std::vector<std::size_t> inputs;
    inputs.reserve(node.operands.size() + 1);
    for (const std::size_t operand : node.operands)
      inputs.push_back(lift(operand, node.depth, inputs.size() % 2 == 0 ? Side::left : Side::right,
                            product.method.tensor));
    inputs.push_back(key);
    if (const auto join = joins_.find(index); join != joins_.end()) {
      product.hoisting = hoisting_of(nodes_[join->second].operands[0]);
      std::ranges::copy(rotation_inputs(nodes_[join->second]), std::back_inserter(inputs));
    }
    return add({product, std::move(inputs)});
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
    return from == to ? value : add({op::Sum{{}, to}, {value}});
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
  bool drops_on_load_;

  std::vector<std::size_t> levels_;
  std::vector<std::size_t> output_levels_;
  std::map<ProductNeeds, ProductMethod> methods_;
  std::map<std::size_t, double> hoisting_tolerances_;
  /// Each of a joined product and rotation, with the other.
  std::map<std::size_t, std::size_t> joins_;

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
    std::vector<std::size_t> keys;
    std::map<KeySwitch, std::size_t> rotations;
    std::map<std::size_t, std::size_t> shifts;
    std::map<std::size_t, std::size_t> hoists;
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
  if (extent.is_final) {
    // All the roundings on the way have to fit into what is left here.
    const Noise any = model.rounding(0);
    const double headroom = extent.floods > 0 ? model.headroom_bits(extent.floods) : 0;
    for (const double spare_bits : {8.0, 20.0}) {
      const double most =
          any.size_bits() + model.budget_bits(any) - spare_bits - headroom - std::log2(extent.shards);
      Tolerances loose = find_tolerances(nodes, inputs, output_ports, model, batches, most);
      // The last rounding is just one, and sets the size of the file.
      for (double& tolerance : loose.output_ports) tolerance += spare_bits - 2;
      Schedule schedule = StepWriter(nodes, inputs, model, loose, 3, batches, true).write(extent);
      if (schedule.budget_bits >= kMinBudgetBits) return schedule;
    }
  }
  const Tolerances tolerances =
      find_tolerances(nodes, inputs, output_ports, model, batches, -std::numeric_limits<double>::infinity());

  // The narrowest margin is fastest and costs a few bits in all. Wider ones win them back if they are needed.
  Schedule schedule;
  for (const double margin : {3.0, 5.0, 10.0}) {
    schedule = StepWriter(nodes, inputs, model, tolerances, margin, batches).write(extent);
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
                           .write(extent)
                     : schedule;
}

}  // namespace hetool::exact
