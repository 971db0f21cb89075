#include "plan/dataflow.h"

#include <algorithm>
#include <map>

namespace hetool::plan {
namespace {

class DataflowBuilder {
 public:
  DataflowBuilder(const Circuit& circuit, const InputEstimates& inputs)
      : circuit_(circuit), wires_(circuit.gates().size()) {
    for (std::size_t port = 0; port < inputs.size(); ++port)
      for (std::size_t bit = 0; bit < circuit.inputs()[port].wires.size(); ++bit)
        wires_[circuit.inputs()[port].wires[bit]] = {.encrypted = inputs[port].has_value(),
                                                     .input = {port, bit}};
  }

  std::vector<Node> build() && {
    const std::vector<bool> live = circuit_.live_gates();
    for (Wire wire = 0; wire < live.size(); ++wire)
      if (live[wire]) add_gate(wire, circuit_.gates()[wire]);
    for (std::size_t port = 0; port < circuit_.outputs().size(); ++port)
      for (std::size_t bit = 0; bit < circuit_.outputs()[port].wires.size(); ++bit) {
        const std::size_t node = node_of(circuit_.outputs()[port].wires[bit]);
        nodes_[node].outputs.push_back({port, bit});
      }
    return std::move(nodes_);
  }

 private:
  struct WireState {
    bool encrypted = false;
    PortBit input;
    std::optional<std::size_t> node;
  };

  void add_gate(Wire wire, const Gate& gate) {
    if (std::ranges::none_of(gate.operands, [this](Wire operand) { return wires_[operand].encrypted; }))
      return;
    const bool product = gate.kind == Gate::Kind::product;
    Node node{.kind = product ? Node::Kind::product : Node::Kind::sum};
    if (gate.constant != 0) node.plain.constant = gate.constant;
    for (std::size_t term = 0; term < gate.operands.size(); ++term) {
      const Wire operand = gate.operands[term];
      if (!product && !wires_[operand].encrypted) {
        node.plain.add_term(operand, gate.weight(term));
        continue;
      }
      node.operands.push_back(node_of(operand));
      if (!gate.weights.empty()) node.weights.push_back(gate.weights[term]);
      node.depth = std::max(node.depth, nodes_[node.operands.back()].depth + (product ? 1 : 0));
    }
    const bool is_copy = node.operands.size() == 1 && node.weights.empty() && node.plain.empty();
    const std::size_t index = is_copy ? node.operands[0] : add_node(std::move(node));
    wires_[wire] = {.encrypted = true, .node = index};
  }

  /// A public wire becomes a ciphertext with no mask and no error.
  std::size_t node_of(Wire wire) {
    WireState& state = wires_[wire];
    if (!state.node)
      state.node =
          add_node(state.encrypted ? Node{.input = state.input}
                                   : Node{.kind = Node::Kind::sum, .plain = {Gate::Kind::sum, {wire}}});
    return *state.node;
  }

  std::size_t add_node(Node node) {
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
  }

  const Circuit& circuit_;
  std::vector<WireState> wires_;
  std::vector<Node> nodes_;
};

/// Two-colours, depth by depth, the graph whose edges are products. Only an odd cycle lifts a value twice.
void assign_sides(std::vector<Node>& nodes) {
  using Vertex = std::pair<std::size_t, std::size_t>;
  std::map<Vertex, std::vector<Vertex>> partners;
  for (const Node& node : nodes)
    if (node.kind == Node::Kind::product)
      for (std::size_t i = 0; i < 2; ++i)
        partners[{node.depth, node.operands[i]}].emplace_back(node.depth, node.operands[1 - i]);

  std::map<Vertex, bool> is_left;
  for (const auto& entry : partners) {
    std::vector<Vertex> pending;
    if (is_left.emplace(entry.first, true).second) pending.push_back(entry.first);
    while (!pending.empty()) {
      const Vertex vertex = pending.back();
      pending.pop_back();
      for (const Vertex& partner : partners.at(vertex))
        if (is_left.emplace(partner, !is_left.at(vertex)).second) pending.push_back(partner);
    }
  }
  for (Node& node : nodes)
    if (node.kind == Node::Kind::product && !is_left.at({node.depth, node.operands[0]}))
      std::swap(node.operands[0], node.operands[1]);
}

}  // namespace

std::vector<bfv::NoiseModel::Term> weighted_terms(const Inputs<bfv::Estimate>& estimates,
                                                  const std::vector<mpz_class>& weights,
                                                  const bfv::NoiseModel& model) {
  std::vector<bfv::NoiseModel::Term> terms;
  terms.reserve(estimates.size());
  for (std::size_t term = 0; term < estimates.size(); ++term)
    terms.push_back({estimates[term], weights.empty() ? 0 : model.weight_bits(weights[term])});
  return terms;
}

std::vector<Node> build_dataflow(const Circuit& circuit, const InputEstimates& inputs) {
  ensure(inputs.size() == circuit.inputs().size(), "each input port is described");
  std::vector<Node> nodes = DataflowBuilder(circuit, inputs).build();
  assign_sides(nodes);
  return nodes;
}

}  // namespace hetool::plan
