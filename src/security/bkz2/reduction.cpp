#include "security/bkz2/reduction.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "security/bkz2/simulator.h"

namespace hetool::security::bkz2 {
namespace {

using std::numbers::ln2;

/// Far past every fixed point, and still exact in a double.
constexpr double kMaxLog2Rounds = 52;

/// The largest block that is smaller than the lattice and can be enumerated once; too small a one if none
/// can.
std::size_t largest_block(std::size_t lattice_dimension, double bits, EnumerationCost cost) {
  std::size_t affordable = kMinBlockSize - 1;
  std::size_t too_large = lattice_dimension;
  while (affordable + 1 < too_large) {
    const std::size_t middle = (affordable + too_large) / 2;
    (log2_enumeration_nodes(middle, cost) <= bits ? affordable : too_large) = middle;
  }
  return affordable;
}

std::uint64_t affordable_rounds(std::size_t lattice_dimension, std::size_t block_size, double bits,
                                EnumerationCost cost) {
  const double blocks =
      std::exp2(std::min(bits - log2_enumeration_nodes(block_size, cost), 2 * kMaxLog2Rounds));
  return static_cast<std::uint64_t>(
      std::min(blocks / static_cast<double>(lattice_dimension - block_size), std::exp2(kMaxLog2Rounds)));
}

Reduction reduce(std::size_t lattice_dimension, std::size_t block_size, std::uint64_t rounds,
                 bool simulated) {
  if (!simulated)
    return {closed_form_log_root_hermite_factor(lattice_dimension, block_size, rounds) / ln2, block_size,
            rounds, false};
  Profile profile = lll_profile(lattice_dimension);
  const std::uint64_t rounds_run = simulate(profile, block_size, rounds);
  return {log_root_hermite_factor(profile) / ln2, block_size, rounds_run, true};
}

}  // namespace

double log2_enumeration_nodes(std::size_t block_size, EnumerationCost cost) {
  const auto block = static_cast<double>(block_size);
  if (cost == EnumerationCost::cn13) return 0.64 * block - 28;
  // With "+ 0.33", as Figure 3 has it, one block of 100 would cost 2^108 and Figure 2 would be empty.
  return 0.004 * block * block - 0.33 * block + 35;
}

Reduction best_reduction(std::size_t lattice_dimension, double bits, const ReductionOptions& options) {
  ensure(options.block_step > 0, "block sizes advance");
  const bool simulated = options.method == Method::simulator ||
                         (options.method == Method::automatic && lattice_dimension <= kMaxSimulatedByDefault);
  Reduction best{.log2_root_hermite_factor = std::log2(kLllRootHermiteFactor), .simulated = simulated};

  // From the largest block down the rounds multiply, so all runs together take a few times the last one.
  const std::size_t largest = largest_block(lattice_dimension, bits, options.cost);
  for (std::size_t block_size = largest - largest % options.block_step; block_size >= kMinBlockSize;
       block_size -= options.block_step) {
    const std::uint64_t rounds = affordable_rounds(lattice_dimension, block_size, bits, options.cost);
    if (rounds == 0) continue;
    if (limit_log_root_hermite_factor(block_size) / ln2 >= best.log2_root_hermite_factor) break;
    const Reduction candidate = reduce(lattice_dimension, block_size, rounds, simulated);
    if (candidate.log2_root_hermite_factor < best.log2_root_hermite_factor) best = candidate;
  }
  return best;
}

}  // namespace hetool::security::bkz2
