#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "circuit/netlist/limits.h"
#include "circuit/netlist/ports.h"
#include "circuit/netlist/readers.h"

namespace hetool::netlist {
namespace {

constexpr std::string_view kBristolHeaderHint =
    "Bristol Fashion begins with three lines: GATES WIRES, then INPUTS and their widths, then OUTPUTS and "
    "their widths";
constexpr std::string_view kGateHint = "a gate is written like \"2 1 LEFT RIGHT RESULT AND\"";

struct GateType {
  std::string_view name;
  std::size_t operands = 0;
  Driver::Kind kind = Driver::Kind::parity;
  bool negates_operands = false;
  bool negates_result = false;
};

constexpr std::array<GateType, 9> kGateTypes{{{"XOR", 2},
                                              {"AND", 2, Driver::Kind::conjunction},
                                              {"MAND", 2, Driver::Kind::conjunction},
                                              {"OR", 2, Driver::Kind::conjunction, true, true},
                                              {"LOR", 2, Driver::Kind::conjunction, true, true},
                                              {"INV", 1, Driver::Kind::parity, false, true},
                                              {"NOT", 1, Driver::Kind::parity, false, true},
                                              {"EQW", 1},
                                              {"EQ", 1}}};

/// The inputs or the outputs, as the header gives them.
struct Widths {
  std::vector<std::size_t> each;
  std::size_t line = 0;

  [[nodiscard]] std::size_t total() const {
    return std::accumulate(each.begin(), each.end(), std::size_t{0});
  }
};

class BristolReader : WordReader {
 public:
  explicit BristolReader(const Source& source) : WordReader(source), network_(source) {}

  Circuit read() && {
    read_header();
    const std::vector<NetPort> inputs = make_ports(inputs_, "in", 0);
    for (const NetPort& port : inputs)
      for (const Operand& bit : port.bits)
        network_.drive(bit.net, {.kind = Driver::Kind::input, .line = inputs_.line});
    const std::vector<NetPort> outputs = make_ports(outputs_, "out", wires_ - outputs_.total());

    for (std::size_t gate = 0; gate < gates_; ++gate) {
      if (!next_line())
        throw source_.truncated(line(), fmt::format("gate {} of the header's {}", gate + 1, gates_));
      read_gate();
    }
    if (next_line())
      throw refusal(fmt::format("the end of the file after the header's {} gates", gates_),
                    "correct the first number in the file; a MAND line counts as one gate");
    return network_.to_circuit(inputs, outputs);
  }

 private:
  std::vector<std::size_t> read_numbers(std::string_view meaning) {
    if (!next_line()) throw source_.truncated(line(), meaning);
    source_.check_limit(line(), words().size() - 1, kMaxColumns, "columns");
    std::vector<std::size_t> numbers;
    for (const std::string_view word : words())
      numbers.push_back(source_.number(line(), word, meaning, kBristolHeaderHint));
    return numbers;
  }

  void read_header() {
    constexpr std::string_view kCounts = "the numbers of gates and of wires";
    const std::vector<std::size_t> counts = read_numbers(kCounts);
    if (counts.size() != 2) throw refusal(kCounts, kBristolHeaderHint);
    gates_ = counts[0];
    wires_ = counts[1];
    source_.check_limit(line(), gates_, kMaxGates, "gates");
    source_.check_limit(line(), wires_, kMaxWires, "wires");

    const std::vector<std::size_t> second = read_numbers("the widths of the inputs");
    // Only in the old format does a gate come next.
    WordReader ahead = *this;
    const bool is_fashion = ahead.next_line() && std::ranges::all_of(ahead.words(), is_number);
    if (is_fashion || second.size() != 3) {
      inputs_ = counted_widths(second, "input");
      outputs_ = counted_widths(read_numbers("the widths of the outputs"), "output");
    } else {
      inputs_ = {{second[0], second[1]}, line()};
      outputs_ = {{second[2]}, line()};
    }
    check_widths(inputs_, "input");
    check_widths(outputs_, "output");
  }

  [[nodiscard]] Widths counted_widths(const std::vector<std::size_t>& numbers, std::string_view side) const {
    if (numbers[0] != numbers.size() - 1)
      throw refusal(fmt::format("the number of {}s and as many widths", side), kBristolHeaderHint);
    return {{numbers.begin() + 1, numbers.end()}, line()};
  }

  void check_widths(const Widths& widths, std::string_view side) const {
    for (const std::size_t width : widths.each)
      source_.check_limit(widths.line, width, kMaxColumnBits, "bits in a column");
    check_port_bits(source_, widths.line, widths.total(), side);
    if (widths.total() > wires_)
      throw source_.error(widths.line,
                          fmt::format("no more {} bits than the header's {} wires", side, wires_),
                          std::to_string(widths.total()), kBristolHeaderHint);
  }

  /// A value of no bits, which is how the old format leaves out a party, gives no column.
  std::vector<NetPort> make_ports(const Widths& widths, std::string_view prefix, std::size_t next_wire) {
    std::vector<NetPort> ports;
    for (std::size_t index = 0; index < widths.each.size(); ++index) {
      const std::size_t width = widths.each[index];
      if (width == 0) continue;
      NetPort port{{fmt::format("{}{}", prefix, index), {ColumnType::Kind::unsigned_integer, width}}};
      while (port.bits.size() < width) port.bits.push_back({network_.numbered_net(next_wire++, widths.line)});
      ports.push_back(std::move(port));
    }
    return ports;
  }

  void read_gate() {
    const auto* type = std::ranges::find(kGateTypes, words().back(), &GateType::name);
    if (type == kGateTypes.end())
      throw source_.error(line(), "XOR, AND, MAND, OR, LOR, INV, NOT, EQ or EQW at the end of a gate",
                          quote(words().back()), kGateHint);
    if (type->name == "EQ" && words().back().end() == source_.bytes().end())
      throw source_.truncated(line(), "a line break after EQ, or the W of EQW");
    const std::size_t results = type->name == "MAND" ? std::max<std::size_t>(words().size() / 3, 2) - 1 : 1;
    const std::size_t operands = type->operands * results;
    if (words().size() != operands + results + 3 || words()[0] != std::to_string(operands) ||
        words()[1] != std::to_string(results))
      throw refusal(
          fmt::format("\"{} {}\" and {} wires before {}", operands, results, operands + results, type->name),
          kGateHint);

    for (std::size_t result = 0; result < results; ++result) {
      Driver driver{.kind = type->kind, .negated = type->negates_result, .line = line()};
      if (type->name == "EQ") {
        if (words()[2] != "0" && words()[2] != "1")
          throw source_.error(line(), "the constant 0 or 1", quote(words()[2]), "EQW copies a wire");
        driver.negated = words()[2] == "1";
      } else {
        // A MAND lists all its left operands first.
        for (std::size_t operand = result; operand < operands; operand += results)
          driver.operands.push_back({net_of(words()[2 + operand]), type->negates_operands});
      }
      network_.drive(net_of(words()[2 + operands + result]), std::move(driver));
    }
  }

  Net net_of(std::string_view word) {
    const std::size_t wire = source_.number(line(), word, "the number of a wire", kGateHint);
    if (wire >= wires_)
      throw source_.error(line(), fmt::format("a wire below the header's {}", wires_), std::to_string(wire),
                          "wires count from 0; the file's second number says how many");
    return network_.numbered_net(wire, line());
  }

  Network network_;
  std::size_t gates_ = 0;
  std::size_t wires_ = 0;
  Widths inputs_;
  Widths outputs_;
};

}  // namespace

Circuit read_bristol(const Source& source) { return BristolReader(source).read(); }

}  // namespace hetool::netlist
