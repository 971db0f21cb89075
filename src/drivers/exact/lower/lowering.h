#pragma once

#include <set>

#include "circuit/circuit.h"
#include "language/analysis/analysis.h"

namespace hetool::program {

/// What a circuit is made for.
struct Target {
  /// The product of the plaintext moduli: 2 for a circuit on bits, or 0 for odd ones that are not yet chosen.
  mpz_class modulus;
  /// The folded names of outputs that a later circuit needs bit by bit.
  std::set<std::string> bit_columns;

  /// Once there are tables: how many slots of all batches hold no row, and the value of a public node that is
  /// the same for every row. Without them, the circuit is at least as noisy as any that tables could give.
  std::optional<std::size_t> unused_slots;
  std::function<mpz_class(NodeId)> scalar;
  /// What public columns have in those slots.
  Padding public_padding = Padding::zero;
};

/// Where an input port's values come from: an encrypted input of the analysis, or else a public node.
struct PortSource {
  std::optional<std::size_t> input;
  NodeId node = 0;
};

struct Lowered {
  Circuit circuit;
  std::vector<PortSource> sources;
  /// The inputs that came whole but are needed bit by bit. If there is one, the circuit is of no use.
  std::set<std::size_t> lacking_bits;
};

/// Sums and products work on whole values where the modulus allows, and all else on bits. What is public is
/// left to be computed in the clear, and comes in through ports of its own.
[[nodiscard]] Lowered lower(const Analysis& analysis, const Target& target);

/// For one of `lacking_bits`.
[[nodiscard]] Error lacks_bits(const ColumnSpec& column, const Program& program);

}  // namespace hetool::program
