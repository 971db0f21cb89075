#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "circuit/netlist/blif_models.h"
#include "circuit/netlist/limits.h"
#include "circuit/netlist/ports.h"
#include "circuit/netlist/readers.h"

namespace hetool::netlist {
namespace {

using namespace blif;

/// By the names that yosys gives its flip-flops, latches and memories.
bool holds_state(std::string_view cell) {
  const std::string name = fold_name(std::string(cell));
  const auto has = [&name](std::string_view part) { return name.find(part) != std::string::npos; };
  return has("dff") || has("latch") || has("$_sr_") || has("$_ff_") || has("$mem") || name == "$sr" ||
         name == "$ff";
}

/// The gates of a model without its instances, a don't-care counting as an operand.
std::size_t own_size(const Model& model) {
  std::size_t size = 1;
  for (const Cover& cover : model.covers)
    size += std::max<std::size_t>(cover.cubes.size() * cover.inputs.size(), cover.cubes.size() + 2) - 1;
  return size;
}

class Flattener {
 public:
  explicit Flattener(const Source& source)
      : source_(source), models_(parse_models(source)), network_(source) {
    for (const Model& model : models_)
      if (!positions_.emplace(model.title.name, positions_.size()).second)
        throw source.error(model.title.line, "one model named " + quote(model.title.name), "a second",
                           "rename one of them");
  }

  Circuit flatten() && {
    check_hierarchy();
    check_top_is_unused();
    const Model& top = models_[0];
    check_port_bits(source_, top.title.line, top.inputs.size(), "input");
    check_port_bits(source_, top.title.line, top.outputs.size(), "output");
    const std::vector<Net> nets = make_nets(top, {});
    const std::vector<NetPort> inputs = columns(top.inputs, nets, "input");
    const std::vector<NetPort> outputs = columns(top.outputs, nets, "output");
    for (const ModelPort& port : top.inputs)
      network_.drive(nets[port.wire], {.kind = Driver::Kind::input, .line = port.line});
    for (pending_.push_back({&top, nets}); !pending_.empty(); pending_.pop_front()) expand(pending_.front());
    return network_.to_circuit(inputs, outputs);
  }

 private:
  struct Copy {
    const Model* model = nullptr;
    /// For each of its wires.
    std::vector<Net> nets;
  };

  [[nodiscard]] std::size_t find_model(const Mention& wanted) const {
    const auto entry = positions_.find(wanted.name);
    if (entry != positions_.end() && !models_[entry->second].is_black_box) return entry->second;
    if (holds_state(wanted.name))
      throw source_.sequential(wanted.line, "the flip-flop or latch " + quote(wanted.name));
    throw source_.error(wanted.line, "a model whose logic is in this file", "the cell " + quote(wanted.name),
                        "turn cells into .names, as yosys does with synth -flatten and a plain write_blif");
  }

  /// A few lines of models can stand for any number of gates, so they are counted before any is copied.
  void check_hierarchy() const {
    /// With the first `counted` of its instances.
    struct Size {
      std::size_t gates = 0;
      std::size_t wires = 0;
      std::size_t counted = 0;
    };
    std::vector<std::optional<Size>> sizes(models_.size());
    for (std::vector<std::size_t> path{0}; !path.empty();) {
      const Model& model = models_[path.back()];
      std::optional<Size>& size = sizes[path.back()];
      if (!size) size = {own_size(model), model.wires.size()};
      if (size->counted == model.instances.size()) {
        path.pop_back();
        continue;
      }
      const Mention& wanted = model.instances[size->counted].model;
      const std::size_t inner = find_model(wanted);
      if (!sizes[inner]) {
        path.push_back(inner);
        continue;
      }
      if (sizes[inner]->counted < models_[inner].instances.size())
        throw source_.error(wanted.line, "models that can be flattened",
                            quote(wanted.name) + " within itself",
                            "no model may use itself, even through others");
      size->gates += sizes[inner]->gates;
      size->wires += sizes[inner]->wires;
      source_.check_limit(wanted.line, size->gates, kMaxGates, "gates");
      source_.check_limit(wanted.line, size->wires, kMaxWires, "wires");
      ++size->counted;
    }
  }

  /// Unless it is told the top module, yosys writes all in the order of their names.
  void check_top_is_unused() const {
    const std::string_view top = models_[0].title.name;
    for (const Model& model : models_)
      for (const Instance& instance : model.instances)
        if (instance.model.name == top)
          throw source_.error(instance.model.line, "the top model first in the file",
                              fmt::format("{}, which is a part of {}", quote(top), quote(model.title.name)),
                              "move the top model up, or name it to yosys with synth -flatten -top NAME");
  }

  std::vector<Net> make_nets(const Model& model, const std::map<LocalWire, Net>& connected) {
    std::vector<Net> nets;
    nets.reserve(model.wires.size());
    for (const Mention& wire : model.wires) {
      const auto outer = connected.find(nets.size());
      nets.push_back(outer != connected.end() ? outer->second : network_.add_net(wire.name, wire.line));
    }
    return nets;
  }

  [[nodiscard]] std::vector<NetPort> columns(const std::vector<ModelPort>& ports,
                                             const std::vector<Net>& nets, std::string_view side) const {
    std::vector<NamedBit> bits;
    bits.reserve(ports.size());
    for (const ModelPort& port : ports)
      bits.push_back({std::string(models_[0].wires[port.wire].name), port.line, {nets[port.wire]}});
    return group_into_columns(source_, bits, side);
  }

  void expand(const Copy& copy) {
    for (const Cover& cover : copy.model->covers) add_cover(cover, copy);
    for (const Instance& instance : copy.model->instances) {
      const Model& inner = models_[find_model(instance.model)];
      std::map<LocalWire, Net> connected;
      for (const auto& [port, wire] : instance.connections) {
        const auto entry = inner.ports_by_name.find(port);
        if (entry == inner.ports_by_name.end())
          throw source_.error(instance.model.line, "a port of " + quote(inner.title.name), quote(port),
                              fmt::format("see its .inputs and .outputs, after line {}", inner.title.line));
        connected[entry->second] = copy.nets[wire];
      }
      pending_.push_back({&inner, make_nets(inner, connected)});
    }
  }

  void add_cover(const Cover& cover, const Copy& copy) {
    const std::vector<Net>& nets = copy.nets;
    const auto match = [&](std::string_view cube, bool negated) {
      Driver driver{.kind = Driver::Kind::conjunction, .negated = negated, .line = cover.line};
      for (std::size_t at = 0; at < cube.size(); ++at)
        if (cube[at] != '-') driver.operands.push_back({nets[cover.inputs[at]], cube[at] == '0'});
      return driver;
    };
    if (cover.cubes.size() == 1)
      return network_.drive(nets[cover.output], match(cover.cubes[0], !cover.value));
    Driver no_match{.kind = Driver::Kind::conjunction, .negated = cover.value, .line = cover.line};
    for (const std::string_view cube : cover.cubes) {
      // A message about a loop through a row names the wire that the user knows.
      const Net net = network_.add_net(copy.model->wires[cover.output].name, cover.line);
      network_.drive(net, match(cube, false));
      no_match.operands.push_back({net, true});
    }
    network_.drive(nets[cover.output], std::move(no_match));
  }

  const Source& source_;
  std::vector<Model> models_;
  std::map<std::string_view, std::size_t> positions_;
  Network network_;
  std::deque<Copy> pending_;
};

}  // namespace

Circuit read_blif(const Source& source) { return Flattener(source).flatten(); }

}  // namespace hetool::netlist
