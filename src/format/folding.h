#pragma once

#include <vector>

#include "format/header.h"
#include "ring/bit_reversal.h"

/// Slots that repeat with a period of n / 2F are a polynomial in X^F. So F wires of a short batch fit into
/// one ciphertext, each times another power of X, and automorphisms part them again (Angel, Chen, Laine and
/// Setty 2018).
namespace hetool::format {

/// The most ciphertexts that unfolding keeps for later wires.
constexpr std::size_t kMostUnfolded = 24;

/// Where a wire lies in its ciphertext.
struct Lane {
  /// F, a power of two.
  std::size_t fold = 1;
  std::size_t index = 0;

  /// Neighbours part last, and so share most of the work.
  [[nodiscard]] std::size_t power() const { return ring::bit_reversed(index, fold); }
};

struct ColumnWire {
  std::size_t column = 0;
  std::size_t wire = 0;
};

/// The wires in the order of their columns' names, which is the same in all tables that can be stacked.
[[nodiscard]] std::vector<ColumnWire> wires_by_name(const Header& table);

/// F for a batch of so many rows, or 1 if folding would save too little or the keys could not undo it.
[[nodiscard]] std::size_t fold_for(const Parameters& parameters, std::size_t rows, std::size_t wires);

}  // namespace hetool::format
