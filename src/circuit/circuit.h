#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "table/encoding.h"

namespace hetool {
inline namespace circuit {

/// The index of the gate that drives it.
using Wire = std::uint32_t;

struct Gate {
  /// A total is the sum of its operand over all slots of all batches, and so is the same for every row.
  enum class Kind { input, sum, product, total };

  Kind kind = Kind::input;
  /// Earlier gates: two for a product, one for a total, and any number for a sum.
  std::vector<Wire> operands;
  /// What a sum multiplies each operand by, or nothing if that is 1 throughout; and what it adds.
  std::vector<mpz_class> weights;
  mpz_class constant;

  void add_term(Wire operand, const mpz_class& weight);
  void add_term(Wire operand) { add_term(operand, one()); }
  [[nodiscard]] const mpz_class& weight(std::size_t index) const {
    return weights.empty() ? one() : weights[index];
  }
  [[nodiscard]] static const mpz_class& one();
  /// Whether a sum has no terms at all.
  [[nodiscard]] bool empty() const { return operands.empty() && constant == 0; }
};

struct Port {
  ColumnSpec spec;
  /// As its encoding has them. The output of a summary has those of each of its rows in turn.
  std::vector<Wire> wires;
  Encoding encoding;
};

/// A computation on each row, by sums and products. Gates run roughly in the order in which they were added,
/// so an order that keeps few wires alive needs little memory.
class Circuit {
 public:
  /// On bits, a sum is an XOR and a product an AND. On integers, both may be taken modulo any number.
  enum class Wires { bits, integers };

  explicit Circuit(std::string name, Wires wires = Wires::bits) : name_(std::move(name)), wires_(wires) {}

  std::vector<Wire> add_input(const ColumnSpec& spec, const Encoding& encoding = {});
  Wire add_gate(Gate gate);
  Wire add_sum(std::vector<Wire> operands, bool plus_one = false);
  Wire add_product(Wire left, Wire right);
  void add_output(Port port);
  /// Before any output: the result has this many rows, however many the inputs have.
  void set_summary_rows(std::size_t rows) { summary_rows_ = rows; }

  [[nodiscard]] bool is_on_bits() const { return wires_ == Wires::bits; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Gate>& gates() const { return gates_; }
  [[nodiscard]] const std::vector<Port>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Port>& outputs() const { return outputs_; }
  /// 0 if the result has a row for each row of the inputs.
  [[nodiscard]] std::size_t summary_rows() const { return summary_rows_; }

  [[nodiscard]] bool has_totals() const;
  [[nodiscard]] std::size_t multiplications() const;
  /// The most products on a path to an output.
  [[nodiscard]] std::size_t depth() const;
  /// The same for each output port, where each input port has come through so many already. One that has no
  /// depth is public, and a product with a public wire does not count.
  [[nodiscard]] std::vector<std::size_t> output_depths(
      const std::vector<std::optional<std::size_t>>& input_depths) const;
  /// For each gate, whether an output depends on it.
  [[nodiscard]] std::vector<bool> live_gates() const;
  /// The same ports, and the gates of `order` in that order. It has every input and every live gate.
  [[nodiscard]] Circuit reordered(const std::vector<Wire>& order) const;
  [[nodiscard]] Digest digest() const;

 private:
  std::string name_;
  Wires wires_;
  std::size_t summary_rows_ = 0;
  std::vector<Gate> gates_;
  std::vector<Port> inputs_;
  std::vector<Port> outputs_;
};

}  // namespace circuit
}  // namespace hetool
