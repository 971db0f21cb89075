#pragma once

#include <cstdint>
#include <unordered_map>

#include "circuit/circuit.h"
#include "circuit/netlist/source.h"

namespace hetool::netlist {

/// A wire of a netlist, which may be read before it is driven.
using Net = std::uint32_t;

struct Operand {
  Net net = 0;
  bool negated = false;
};

struct Driver {
  enum class Kind { none, input, parity, conjunction };

  Kind kind = Kind::none;
  /// With none, a parity is 0 and a conjunction is 1.
  std::vector<Operand> operands;
  bool negated = false;
  std::size_t line = 0;
};

struct NetPort {
  ColumnSpec spec;
  /// Lowest bit first.
  std::vector<Operand> bits;
};

/// Gates in any order, as every format is read. It enforces the limits on gates and wires.
class Network {
 public:
  explicit Network(const Source& source) : source_(source) {}

  /// The name, a part of the file, and the line of its first mention are for messages.
  Net add_net(std::string_view name, std::size_t line);
  /// The same net for the same number. Memory follows the numbers in use, however large they are.
  Net numbered_net(std::size_t number, std::size_t line);
  void drive(Net net, Driver driver);

  /// Keeps the gates' order as far as it can. Refuses a loop, and an output that needs an undriven net.
  /// The bits of `inputs` are the nets that are driven as inputs.
  [[nodiscard]] Circuit to_circuit(const std::vector<NetPort>& inputs,
                                   const std::vector<NetPort>& outputs) const;

 private:
  struct NetState {
    /// Empty if it has a number instead.
    std::string_view name;
    std::size_t number = 0;
    std::size_t line = 0;
    Driver driver;
  };

  [[nodiscard]] std::string describe(Net net) const;
  void check_driven(const std::vector<NetPort>& outputs) const;
  [[nodiscard]] std::vector<Net> operands_first() const;

  const Source& source_;
  std::vector<NetState> nets_;
  std::unordered_map<std::size_t, Net> numbered_;
  std::vector<Net> driven_;
  std::size_t gates_ = 0;
};

}  // namespace hetool::netlist
