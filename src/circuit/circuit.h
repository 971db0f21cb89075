#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/digest.h"
#include "circuit/column.h"

namespace hetool {

/// The index of the gate that drives it.
using Wire = std::uint32_t;

struct Gate {
  enum class Kind { input, exclusive_or, conjunction };

  Kind kind = Kind::input;
  /// Earlier gates: two for a conjunction, and any number for an exclusive or. With none, it is a constant.
  std::vector<Wire> operands;
  /// Negates an exclusive or.
  bool inverted = false;
};

struct Port {
  ColumnSpec spec;
  /// Lowest bit first.
  std::vector<Wire> wires;
};

/// A computation on the bits of one row. Gates run roughly in the order in which they were added, so an order
/// that keeps few wires alive needs little memory.
class Circuit {
 public:
  explicit Circuit(std::string name) : name_(std::move(name)) {}

  std::vector<Wire> add_input(const ColumnSpec& spec);
  Wire add_xor(std::vector<Wire> operands, bool inverted = false);
  Wire add_and(Wire left, Wire right);
  void add_output(const ColumnSpec& spec, std::vector<Wire> wires);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Gate>& gates() const { return gates_; }
  [[nodiscard]] const std::vector<Port>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Port>& outputs() const { return outputs_; }

  [[nodiscard]] std::size_t multiplications() const;
  /// The most conjunctions on a path to an output.
  [[nodiscard]] std::size_t depth() const;
  /// For each gate, whether an output depends on it.
  [[nodiscard]] std::vector<bool> live_gates() const;
  [[nodiscard]] Digest digest() const;

 private:
  Wire add_gate(Gate gate);

  std::string name_;
  std::vector<Gate> gates_;
  std::vector<Port> inputs_;
  std::vector<Port> outputs_;
};

/// Null if no port has that name.
[[nodiscard]] const Port* find_port(const std::vector<Port>& ports, std::string_view name);

}  // namespace hetool
