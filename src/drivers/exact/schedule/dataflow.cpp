#include "drivers/exact/schedule/dataflow.h"

#include <algorithm>
#include <map>
#include <utility>

#include "os/memory_limits.h"

namespace hetool::exact {
namespace {

class DataflowBuilder {
 public:
  DataflowBuilder(const Circuit& circuit, const std::vector<bool>& encrypted)
      : circuit_(circuit), live_(circuit.live_gates()), wires_(circuit.gates().size()) {
    for (std::size_t port = 0; port < encrypted.size(); ++port)
      for (std::size_t bit = 0; bit < circuit.inputs()[port].wires.size(); ++bit)
        wires_[circuit.inputs()[port].wires[bit]] = {
            .encrypted = encrypted[port], .per_row = true, .input = {port, bit}};
    for (Wire wire = 0; wire < wires_.size(); ++wire)
      if (live_[wire]) classify(wires_[wire], circuit.gates()[wire]);
  }

  std::vector<Node> build(bool sums_jointly) && {
    const bool is_summary = circuit_.summary_rows() > 0;
    for (std::size_t stage = 0; stage <= last_stage_; ++stage)
      for (const bool each_batch : {false, true}) {
        phase_ = {stage, each_batch};
        const bool with_outputs = stage == last_stage_ && each_batch != is_summary;
        if (with_outputs && sums_jointly && has_cells_of_totals())
          add_joint_cells();
        else
          add_phase(with_outputs);
      }
    return std::move(nodes_);
  }

 private:
  struct WireState {
    bool encrypted = false;
    bool per_row = false;
    /// The most totals on a path to it, itself included.
    std::size_t stage = 0;
    PortBit input;
    std::optional<std::size_t> node;
    /// A total's running sum over the batches.
    std::size_t accumulator = 0;
  };

  void classify(WireState& state, const Gate& gate) {
    for (const Wire operand : gate.operands) {
      state.encrypted = state.encrypted || wires_[operand].encrypted;
      state.per_row = state.per_row || wires_[operand].per_row;
      state.stage = std::max(state.stage, wires_[operand].stage);
    }
    if (gate.kind == Gate::Kind::total) state = {.encrypted = true, .stage = state.stage + 1};
    last_stage_ = std::max(last_stage_, state.stage);
  }

  [[nodiscard]] bool accumulates_now(Wire wire) const {
    return phase_.each_batch && circuit_.gates()[wire].kind == Gate::Kind::total &&
           wires_[wire].stage == phase_.stage + 1;
  }

  /// The wires that this phase has to compute.
  [[nodiscard]] std::vector<bool> needed_wires(bool with_outputs) const {
    std::vector<bool> needed(wires_.size());
    if (with_outputs)
      for (const Port& port : circuit_.outputs())
        for (const Wire wire : port.wires) needed[wire] = true;
    for (auto wire = static_cast<Wire>(wires_.size()); wire-- > 0;) {
      const WireState& state = wires_[wire];
      const Gate& gate = circuit_.gates()[wire];
      if (!state.per_row) needed[wire] = state.encrypted && !phase_.each_batch && state.stage == phase_.stage;
      if (accumulates_now(wire) || (needed[wire] && gate.kind != Gate::Kind::total))
        for (const Wire operand : gate.operands) needed[operand] = true;
    }
    return needed;
  }

  void add_phase(bool with_outputs) {
    const std::vector<bool> needed = needed_wires(with_outputs);
    for (Wire wire = 0; wire < wires_.size(); ++wire) {
      const Gate& gate = circuit_.gates()[wire];
      WireState& state = wires_[wire];
      if (accumulates_now(wire))
        state.accumulator = add_node({Node::Kind::accumulate, {node_of(gate.operands[0])}});
      else if (needed[wire] && state.encrypted && gate.kind != Gate::Kind::input)
        state.node = gate.kind == Gate::Kind::total ? add_node({Node::Kind::sum_slots, {state.accumulator}})
                                                    : add_unless_copy(node_for(gate));
    }
    if (with_outputs) add_outputs();
    // What belongs to a batch is gone with it, and is computed again if a later phase needs it.
    for (WireState& state : wires_)
      if (state.per_row || !state.encrypted) state.node.reset();
  }

  [[nodiscard]] bool has_cells() const {
    return circuit_.outputs().size() == 1 && circuit_.outputs()[0].encoding.form == Form::cells;
  }

  /// A cell as a sum: of totals, and of what is public.
  [[nodiscard]] Gate terms_of(Wire cell) const {
    const Gate& gate = circuit_.gates()[cell];
    return gate.kind == Gate::Kind::sum ? gate : Gate{Gate::Kind::sum, {cell}};
  }

  [[nodiscard]] bool has_cells_of_totals() const {
    const auto is_simple = [this](Wire term) {
      return !wires_[term].encrypted || circuit_.gates()[term].kind == Gate::Kind::total;
    };
    return has_cells() && last_stage_ == 1 &&
           std::ranges::all_of(circuit_.outputs()[0].wires, [&](Wire cell) {
             return std::ranges::all_of(terms_of(cell).operands, is_simple);
           });
  }

  /// The slots are added up last of all, and the public parts are packed beside them.
  void add_joint_cells() {
    // So a total stands for its running sum here.
    for (WireState& state : wires_) state.node = state.accumulator;
    Node totals{.kind = Node::Kind::sum_slots};
    Node constants{.kind = Node::Kind::pack};
    std::map<mpz_class, std::size_t> known;
    for (const Wire cell : circuit_.outputs()[0].wires) {
      Node own = node_for(terms_of(cell));
      const Plain plain = std::exchange(own.plain, {});
      totals.operands.push_back(add_unless_copy(std::move(own)));
      const bool is_constant = plain.empty() || plain[0].operands.empty();
      const auto [entry, is_new] =
          known.try_emplace(plain.empty() || !is_constant ? mpz_class() : mpz_class(plain[0].constant));
      if (is_new) entry->second = add_node({.kind = Node::Kind::sum, .plain = is_constant ? plain : Plain()});
      constants.operands.push_back(is_constant ? entry->second
                                               : add_node({.kind = Node::Kind::sum, .plain = plain}));
    }
    const std::size_t summed = add_node(std::move(totals));
    add_node(
        {.kind = Node::Kind::sum, .operands = {summed, add_node(std::move(constants))}, .outputs = {{}}});
  }

  void add_outputs() {
    if (has_cells()) {
      Node cells{.kind = Node::Kind::pack, .outputs = {{}}};
      for (const Wire wire : circuit_.outputs()[0].wires) cells.operands.push_back(node_of(wire));
      add_node(std::move(cells));
      return;
    }
    for (std::size_t port = 0; port < circuit_.outputs().size(); ++port)
      for (std::size_t bit = 0; bit < circuit_.outputs()[port].wires.size(); ++bit) {
        std::size_t node = node_of(circuit_.outputs()[port].wires[bit]);
        // A value for all rows is stored once for each batch.
        if (nodes_[node].phase.each_batch != phase_.each_batch) node = add_node({Node::Kind::sum, {node}});
        nodes_[node].outputs.push_back({port, bit});
      }
  }

  Node node_for(const Gate& gate) {
    Node node{.kind = Node::Kind::sum};
    Gate plain{Gate::Kind::sum};
    if (gate.constant != 0) plain.constant = gate.constant;
    for (std::size_t term = 0; term < gate.operands.size(); ++term) {
      const Wire operand = gate.operands[term];
      if (!wires_[operand].encrypted) {
        plain.add_term(operand, gate.weight(term));
        continue;
      }
      node.operands.push_back(node_of(operand));
      if (!gate.weights.empty()) node.weights.push_back(gate.weights[term]);
    }
    if (!plain.empty()) node.plain.push_back(std::move(plain));
    if (gate.kind == Gate::Kind::product)
      node.kind = node.plain.empty() ? Node::Kind::product : Node::Kind::plain_product;
    return node;
  }

  std::size_t add_unless_copy(Node node) {
    const bool is_copy = node.operands.size() == 1 && node.weights.empty() && node.plain.empty();
    return is_copy ? node.operands[0] : add_node(std::move(node));
  }

  /// A public wire becomes a ciphertext with no mask and no error.
  std::size_t node_of(Wire wire) {
    WireState& state = wires_[wire];
    if (!state.node)
      state.node = add_node(state.encrypted
                                ? Node{.input = state.input,
                                       .ends_port = wire == circuit_.inputs()[state.input.port].wires.back()}
                                : Node{.kind = Node::Kind::sum, .plain = {{Gate::Kind::sum, {wire}}}});
    return *state.node;
  }

  std::size_t add_node(Node node) {
    node.phase = phase_;
    return append_node(nodes_, std::move(node));
  }

  const Circuit& circuit_;
  std::vector<bool> live_;
  std::vector<WireState> wires_;
  std::size_t last_stage_ = 0;
  Phase phase_;
  std::vector<Node> nodes_;
};

}  // namespace

std::size_t append_node(std::vector<Node>& nodes, Node node) {
  os::watch_memory("planning");
  node.depth = 0;
  for (const std::size_t operand : node.operands) node.depth = std::max(node.depth, nodes[operand].depth);
  if (node.kind == Node::Kind::product) ++node.depth;
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

/// Two-colours, depth by depth, the graph whose edges are products. Only an odd cycle lifts a value twice.
void assign_sides(std::vector<Node>& nodes) {
  using Vertex = std::pair<std::size_t, std::size_t>;
  std::map<Vertex, std::vector<Vertex>> partners;
  for (const Node& node : nodes)
    if (node.kind == Node::Kind::product)
      for (std::size_t i = 0; i < node.operands.size(); ++i)
        partners[{node.depth, node.operands[i]}].emplace_back(node.depth, node.operands[i ^ 1]);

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
    for (std::size_t i = 0; node.kind == Node::Kind::product && i < node.operands.size(); i += 2)
      if (!is_left.at({node.depth, node.operands[i]})) std::swap(node.operands[i], node.operands[i + 1]);
}

std::vector<NoiseModel::Term> weighted_terms(const schedule::Inputs<Estimate>& estimates,
                                             const std::vector<mpz_class>& weights, const NoiseModel& model) {
  std::vector<NoiseModel::Term> terms;
  terms.reserve(estimates.size());
  for (std::size_t term = 0; term < estimates.size(); ++term)
    terms.push_back({estimates[term], weights.empty() ? 0 : model.weight_bits(weights[term])});
  return terms;
}

std::vector<Node> build_dataflow(const Circuit& circuit, const std::vector<bool>& encrypted,
                                 bool sums_jointly) {
  ensure(encrypted.size() == circuit.inputs().size(), "each input port is described");
  std::vector<Node> nodes = DataflowBuilder(circuit, encrypted).build(sums_jointly);
  assign_sides(nodes);
  return nodes;
}

}  // namespace hetool::exact
