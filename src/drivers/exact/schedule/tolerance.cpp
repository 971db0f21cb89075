#include "drivers/exact/schedule/tolerance.h"

#include <algorithm>
#include <limits>

#include "schemes/exact/levels.h"
#include "schemes/exact/product_rules.h"

namespace hetool::exact {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Noise least_products(const NoiseModel& model, const schedule::Inputs<Estimate>& factors) {
  Noise total = model.rules().least_tensor(model, factors[0]->noise, factors[1]->noise);
  for (std::size_t left = 2; left < factors.size(); left += 2)
    total = total + model.rules().least_tensor(model, factors[left]->noise, factors[left + 1]->noise);
  return total;
}

/// The size of each node's noise if no limb were ever dropped.
std::vector<double> least_noise(const std::vector<Node>& nodes, const InputEstimates& inputs,
                                const NoiseModel& model, std::size_t batches) {
  const std::size_t top = model.context().top_level();
  const Noise relinearising = model.relinearising(model.rules().choose(model, {-kInfinity, -kInfinity, top}));
  const KeySwitch quietest_rotation = choose_rotation(model, -kInfinity);
  std::vector<Estimate> estimates;
  estimates.reserve(nodes.size());
  std::vector<double> sizes;
  for (const Node& node : nodes) {
    schedule::Inputs<Estimate> operands;
    for (const std::size_t operand : node.operands) operands.push_back(&estimates[operand]);
    if (node.kind == Node::Kind::load)
      estimates.push_back({top, inputs[node.input.port].value().noise});
    else if (node.is_linear())
      estimates.push_back(model.sum(weighted_terms(operands, node.weights, model), !node.plain.empty(), top));
    else if (node.kind == Node::Kind::product)
      estimates.push_back({top, least_products(model, operands) + relinearising});
    else if (node.kind == Node::Kind::plain_product)
      estimates.push_back(model.multiply_plain(*operands[0], top));
    else if (node.kind == Node::Kind::accumulate)
      estimates.push_back(model.accumulate(*operands[0], batches, top));
    else if (node.kind == Node::Kind::rotate)
      estimates.push_back(
          model.rotate(*operands[0], {top, 1, model.context().key_primes() - top}, node.amounts.size()));
    else
      estimates.push_back({top, model.sum_slots(operands, quietest_rotation).noise});
    sizes.push_back(estimates.back().noise.size_bits());
  }
  return sizes;
}

}  // namespace

Tolerances find_tolerances(const std::vector<Node>& nodes, const InputEstimates& inputs,
                           std::size_t output_ports, const NoiseModel& model, std::size_t batches,
                           double least_at_outputs) {
  const std::vector<double> sizes = least_noise(nodes, inputs, model, batches);
  Tolerances tolerances{std::vector(nodes.size(), kInfinity), std::vector(nodes.size(), kInfinity),
                        std::vector(output_ports, least_at_outputs)};
  // A column is only as good as its noisiest bit.
  for (std::size_t index = 0; index < nodes.size(); ++index)
    for (const PortBit& output : nodes[index].outputs)
      tolerances.output_ports[output.port] = std::max(tolerances.output_ports[output.port], sizes[index]);

  for (std::size_t index = nodes.size(); index-- > 0;) {
    double& tolerance = tolerances.results[index];
    for (const PortBit& output : nodes[index].outputs)
      tolerance = std::min(tolerance, tolerances.output_ports[output.port]);
    const Node& node = nodes[index];
    const auto gain = [&](std::size_t term) {
      return node.weights.empty() ? 0 : model.weight_bits(node.weights[term]);
    };
    double noisiest = -kInfinity;
    for (std::size_t term = 0; term < node.operands.size(); ++term)
      noisiest = std::max(noisiest, sizes[node.operands[term]] + gain(term));
    // Small rotation keys may add far more than the operand brings, which then has that much room.
    const double growth = node.kind == Node::Kind::sum_slots
                              ? model.context().summed_slot_bits() + std::log2(node.operands.size())
                          : node.kind == Node::Kind::rotate ? std::log2(node.amounts.size())
                                                            : sizes[index] - noisiest;
    tolerances.operands[index] = tolerance - growth;
    for (std::size_t term = 0; term < node.operands.size(); ++term) {
      double& earlier = tolerances.results[node.operands[term]];
      earlier = std::min(earlier, tolerances.operands[index] - gain(term));
    }
  }
  return tolerances;
}

}  // namespace hetool::exact
