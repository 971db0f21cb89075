#pragma once

#include <cstddef>
#include <cstdint>

namespace hetool::security::bkz2 {

/// Lepoint and Naehrig's fits (Figure 3) to Chen and Nguyen's tables of 2011 and of 2013.
enum class EnumerationCost { cn11, cn13 };

/// log2 of the nodes that enumeration visits in one block.
[[nodiscard]] double log2_enumeration_nodes(std::size_t block_size, EnumerationCost cost);

/// `Method::automatic` simulates up to this dimension. The work grows with its cube.
constexpr std::size_t kMaxSimulatedByDefault = 1024;

enum class Method { automatic, simulator, closed_form };

struct ReductionOptions {
  EnumerationCost cost = EnumerationCost::cn13;
  /// Only its multiples are tried as block sizes.
  std::size_t block_step = 1;
  Method method = Method::automatic;
};

/// A run of BKZ, and its outcome.
struct Reduction {
  double log2_root_hermite_factor = 0;
  /// 2, with no rounds, stands for LLL alone, which the model takes to be free.
  std::size_t block_size = 2;
  std::uint64_t rounds = 0;
  bool simulated = false;
};

/// The least root Hermite factor within 2^bits nodes, where a round enumerates dimension - block size blocks
/// (section 3.2). The paper says that it tries block sizes from 100, but its Table 1 needs smaller ones.
[[nodiscard]] Reduction best_reduction(std::size_t lattice_dimension, double bits,
                                       const ReductionOptions& options = {});

}  // namespace hetool::security::bkz2
