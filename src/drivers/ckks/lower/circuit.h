#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "circuit/circuit.h"
#include "table/numbers/interval.h"

namespace hetool::ckks {

constexpr std::size_t kMaxGates = std::size_t{1} << 16;

/// One wire, or the product of two.
struct Monomial {
  Wire left = 0;
  std::optional<Wire> right;
  /// It counts with its mean over all rows. One of its factors is then masked.
  bool averaged = false;

  auto operator<=>(const Monomial&) const = default;
};

/// Every gate's exact value lies in [-1, 1], in all slots. A scheme needs one rescaling for a whole sum.
struct Gate {
  /// A clear gate is a public column, and the mask is 1 in the slots that hold a row.
  enum class Kind { input, clear, mask, sum };

  Kind kind = Kind::sum;
  std::map<Monomial, Real> terms;
  Real constant;
  /// How far the sum may be from the exact value, where it approximates a function.
  double slack = 0;

  /// An input is a wire of a column. A clear gate is a node of the graph or, counted from 1, a bit of it. It
  /// is mapped from `range` to [-1, 1].
  std::size_t source = 0;
  std::size_t wire = 0;
  Interval range;

  /// Only the mean of its slots is its value, which saves the rotations that would spread that.
  bool is_cell = false;
  bool per_row = true;
  /// Its exact value is 0 in the slots that hold no row. A clear gate otherwise has its first row there.
  bool masked = false;
  PaddingFacts padding;
  /// The rescalings that it is likely to have behind it.
  std::size_t depth = 0;

  [[nodiscard]] bool is_public() const { return kind == Kind::clear || kind == Kind::mask; }
};

struct Output {
  /// What goes into it besides sums and products.
  enum class Roughness { none, series, kink };

  ColumnSpec spec;
  Encoding encoding;
  /// For each wire of the column, the gate of each row of a summary, or else one gate. Each is mapped from
  /// `Interval::of_wire`.
  std::vector<std::vector<Wire>> wires;
  /// As in language::OutputColumn.
  std::optional<double> unit;
  std::uint8_t guard = 0;
  PaddingFacts padding;
  Roughness roughness = Roughness::none;
  /// Set for a cell: as in language::CellTolerance.
  std::optional<double> limit;
};

struct Circuit {
  std::string name;
  std::vector<Gate> gates;
  std::vector<Output> outputs;
  /// 0 if the result has a row for each row of the inputs.
  std::size_t summary_rows = 0;
  /// An output is multiplied by the mask, since the slots that hold no row would show something.
  bool masks_outputs = false;

  /// Each output is then a cell, and all are packed into one column.
  [[nodiscard]] bool has_cells() const { return !outputs.empty() && outputs[0].limit; }
  /// For each gate, how many terms and outputs need it.
  [[nodiscard]] std::vector<std::size_t> count_uses() const;
  /// The products of two encrypted values.
  [[nodiscard]] std::size_t multiplications() const;
  [[nodiscard]] std::size_t depth() const;
  [[nodiscard]] bool has_means() const;
  [[nodiscard]] Digest digest() const;
};

}  // namespace hetool::ckks
