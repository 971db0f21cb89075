#include "circuit/rewrite/conversion.h"

#include <algorithm>
#include <array>

namespace hetool::rewrite {
namespace {

/// A sum holds all its terms at once, so a longer one is added up in instalments.
constexpr std::size_t kMaxTermsInSum = 8;

class CircuitWriter {
 public:
  CircuitWriter(const Graph& graph, const Circuit& original)
      : graph_(graph),
        original_(original),
        circuit_(original.name()),
        readers_(graph.count_readers()),
        is_wanted_(graph.size()),
        wires_(graph.size()) {}

  Circuit write() && {
    std::size_t inputs = 0;
    for (const Port& port : original_.inputs())
      for (const Wire wire : circuit_.add_input(port.spec)) wires_[Graph::input(inputs++).node()][0] = wire;
    for (const Literal output : graph_.outputs()) want(output);
    for (NodeId gate = graph_.first_gate(); gate < graph_.size(); ++gate)
      if (graph_[gate].is_product())
        for (const Literal operand : {graph_[gate].left, graph_[gate].right}) want(operand);

    for (NodeId gate = graph_.first_gate(); gate < graph_.size(); ++gate) {
      if (graph_[gate].is_product()) {
        const Wire left = wire_of(graph_[gate].left);
        wires_[gate][0] = circuit_.add_product(left, wire_of(graph_[gate].right));
      } else if (!is_merged(gate)) {
        write_sum(gate);
      }
    }

    auto output = graph_.outputs().begin();
    for (const Port& port : original_.outputs()) {
      std::vector<Wire> wires(port.wires.size());
      for (Wire& wire : wires) wire = wire_of(*output++);
      circuit_.add_output({port.spec, std::move(wires)});
    }
    return std::move(circuit_);
  }

 private:
  static std::size_t sign(Literal literal) { return literal.is_negated() ? 1 : 0; }

  void want(Literal literal) { is_wanted_[literal.node()][sign(literal)] = true; }

  [[nodiscard]] bool is_merged(NodeId node) const {
    return graph_[node].is_sum() && readers_[node] <= 1 && !is_wanted_[node][0] && !is_wanted_[node][1];
  }

  /// A sum takes any negation for free: of its terms, and of itself if nothing wants it plain.
  void write_sum(NodeId gate) {
    const Literal result = Literal(gate).negated_if(is_wanted_[gate][1] && !is_wanted_[gate][0]);
    bool plus_one = result.is_negated();
    std::vector<Wire> terms;
    for (std::vector<NodeId> pending{gate}; !pending.empty();) {
      const Node& sum = graph_[pending.back()];
      pending.pop_back();
      for (const NodeId operand : {sum.left.node(), sum.right.node()}) {
        if (is_merged(operand)) {
          pending.push_back(operand);
          continue;
        }
        const bool only_negated = graph_[operand].is_sum() && is_wanted_[operand] == std::array{false, true};
        plus_one = plus_one != only_negated;
        terms.push_back(wire_of(Literal(operand).negated_if(only_negated)));
      }
    }
    std::vector<Wire> instalment;
    for (const Wire term : without_pairs(std::move(terms))) {
      if (instalment.size() == kMaxTermsInSum) instalment = {circuit_.add_sum(instalment)};
      instalment.push_back(term);
    }
    wires_[gate][sign(result)] = circuit_.add_sum(std::move(instalment), plus_one);
  }

  static std::vector<Wire> without_pairs(std::vector<Wire> terms) {
    std::ranges::sort(terms);
    std::vector<Wire> kept;
    for (const Wire term : terms) {
      if (!kept.empty() && kept.back() == term)
        kept.pop_back();
      else
        kept.push_back(term);
    }
    return kept;
  }

  Wire wire_of(Literal literal) {
    std::optional<Wire>& wire = wires_[literal.node()][sign(literal)];
    if (!wire)
      wire = literal.node() == 0 ? circuit_.add_sum({}, literal.is_negated())
                                 : circuit_.add_sum({wires_[literal.node()][sign(!literal)].value()}, true);
    return *wire;
  }

  const Graph& graph_;
  const Circuit& original_;
  Circuit circuit_;
  std::vector<std::uint32_t> readers_;
  /// For each node, plain and negated: whether an AND or an output reads it, and its wire.
  std::vector<std::array<bool, 2>> is_wanted_;
  std::vector<std::array<std::optional<Wire>, 2>> wires_;
};

}  // namespace

Graph to_graph(const Circuit& on_bits) {
  std::vector<Literal> literals(on_bits.gates().size());
  std::size_t inputs = 0;
  for (const Port& port : on_bits.inputs())
    for (const Wire wire : port.wires) literals[wire] = Graph::input(inputs++);

  Graph graph(inputs);
  for (Wire wire = 0; wire < literals.size(); ++wire) {
    const Gate& gate = on_bits.gates()[wire];
    if (gate.kind == Gate::Kind::product) {
      literals[wire] = graph.add_product(literals[gate.operands[0]], literals[gate.operands[1]]);
    } else if (gate.kind == Gate::Kind::sum) {
      literals[wire] = kZero.negated_if(gate.constant % 2 != 0);
      for (const Wire operand : gate.operands)
        literals[wire] = graph.add_sum(literals[wire], literals[operand]);
    }
  }
  for (const Port& port : on_bits.outputs())
    for (const Wire wire : port.wires) graph.add_output(literals[wire]);
  return without_dead_gates(graph);
}

Circuit to_circuit(const Graph& graph, const Circuit& original) {
  return CircuitWriter(graph, original).write();
}

}  // namespace hetool::rewrite
