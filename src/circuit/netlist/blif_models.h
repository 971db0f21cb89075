#pragma once

#include <map>

#include "circuit/netlist/source.h"

namespace hetool::netlist::blif {

/// A position in a model's `wires`.
using LocalWire = std::size_t;

struct Mention {
  std::string_view name;
  std::size_t line = 0;
};

/// A sum of products.
struct Cover {
  std::vector<LocalWire> inputs;
  LocalWire output = 0;
  /// Each has 0, 1 or - for each input.
  std::vector<std::string> cubes;
  /// The output where a cube matches.
  bool value = true;
  std::size_t line = 0;
};

struct Instance {
  Mention model;
  /// By the names of that model's ports.
  std::map<std::string_view, LocalWire> connections;
};

struct ModelPort {
  LocalWire wire = 0;
  std::size_t line = 0;
};

struct Model {
  Mention title;
  std::vector<Mention> wires;
  std::vector<ModelPort> inputs;
  std::vector<ModelPort> outputs;
  std::map<std::string_view, LocalWire> ports_by_name;
  std::vector<Cover> covers;
  std::vector<Instance> instances;
  bool is_black_box = false;
};

/// At least one. They point into the source's bytes.
[[nodiscard]] std::vector<Model> parse_models(const Source& source);

}  // namespace hetool::netlist::blif
