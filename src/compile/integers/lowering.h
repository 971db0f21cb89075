#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "circuit/circuit.h"
#include "language/analysis/analysis.h"

namespace hetool::integers {

constexpr std::size_t kMaxGates = std::size_t{1} << 20;

/// What a circuit is made for.
struct Target {
  /// The product of the plaintext moduli: 2 for a circuit on bits, or 0 for odd ones that are not yet chosen.
  mpz_class modulus;
  /// The form of each output; with none, the usual ones.
  std::vector<Form> forms;

  /// Once there are tables: how many slots of all batches hold no row, and the value of a public node that is
  /// the same for every row. Without them, the circuit is at least as noisy as any that tables could give.
  std::optional<std::size_t> unused_slots;
  std::function<mpz_class(language::NodeId)> scalar;
  /// What public columns have in those slots.
  Padding public_padding = Padding::zero;
  std::size_t most_gates = kMaxGates;
};

/// Where an input port's values come from: an encrypted input of the analysis, or else a public node.
struct PortSource {
  std::optional<std::size_t> input;
  language::NodeId node = 0;
};

struct Lowered {
  Circuit circuit;
  std::vector<PortSource> sources;
};

/// Sums and products work on whole values where the modulus allows, and all else on bits. What is public is
/// left to be computed in the clear, and comes in through ports of its own.
[[nodiscard]] Lowered lower(const language::Analysis& analysis, const Target& target);

}  // namespace hetool::integers
