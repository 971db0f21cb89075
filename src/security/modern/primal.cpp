#include "security/modern/attacks.h"
#include "security/modern/decoding.h"
#include "security/modern/reduction.h"
#include "security/modern/search.h"

namespace hetool::security::modern {
namespace {

constexpr Range kBlockSizes{kMinBlockSize, kMaxBlockSize};
constexpr Count kPrimalReach = 3;

/// One way to run BDD.
struct BddRun {
  double bits = kNever;
  Count lattice_dimension = 0;
  Count decoding_dimension = 0;
};

/// BDD with one block size, and with as many samples as shrink the last block. With fewer, reduction is
/// cheaper and the last block larger.
BddRun run_bdd(const Embedding& lattice, CostModel model, Count block_size, bool try_fewer_samples) {
  const Bkz bkz(model, block_size);
  const double ln_delta = ln_root_hermite(block_size);
  const auto run = [&](Count dimension) {
    const Decoding decoding = decode_by_last_block(lattice.reduced(dimension, ln_delta), model);
    return BddRun{add_bits(bkz.bits(dimension), decoding.bits) + repetition_bits(decoding.ln_chance),
                  dimension, decoding.dimension};
  };
  const BddRun wide = run(lattice.best_dimension(ln_delta, block_size));
  if (!try_fewer_samples || wide.bits == kNever) return wide;
  // The cost is a sawtooth in the lattice's dimension, so only the foot of each tooth is tried.
  const auto run_with = [&](Count last_block) {
    const auto dimension = lattice.least_dimension(ln_delta, std::max(block_size, last_block),
                                                   ln_last_to_decode(last_block, ln_delta));
    return dimension ? run(*dimension) : wide;
  };
  const Minimum best = minimise({wide.decoding_dimension, wide.lattice_dimension}, block_size, kPrimalReach,
                                [&](Count last_block) { return run_with(last_block).bits; });
  return best.bits < wide.bits ? run_with(best.at) : wide;
}

}  // namespace

std::optional<Attack> primal_usvp(const Problem& problem, CostModel model) {
  const Embedding lattice = Embedding(problem, normal_form_deviation(problem)).with_target();
  // The errors' projection on the last block, of length sqrt(block size), must undercut its first vector.
  const auto dimension_for = [&](Count block_size) {
    const double ln_delta = ln_root_hermite(block_size);
    const double ln_last = std::log(real(block_size)) / 2 - 2 * ln_delta * real(block_size - 1);
    return lattice.least_dimension(ln_delta, block_size + 1, ln_last);
  };
  // The least block size is not always the cheapest: where LLL dominates, a smaller lattice pays.
  const Minimum best = minimise(kBlockSizes, kMinBlockSize, kPrimalReach, [&](Count block_size) {
    const auto dimension = dimension_for(block_size);
    return dimension ? Bkz(model, block_size).bits(*dimension) : kNever;
  });
  const auto dimension = dimension_for(best.at);
  if (!dimension) return std::nullopt;
  return Attack{"usvp", best.bits, static_cast<std::size_t>(best.at), {{"lattice_dimension", *dimension}}};
}

std::optional<Attack> primal_bdd(const Problem& problem, CostModel model, Count usvp_block_size) {
  const Embedding lattice(problem, normal_form_deviation(problem));
  const auto widest_bits = [&](Count size) { return run_bdd(lattice, model, size, false).bits; };
  const auto cheapest_bits = [&](Count size) { return run_bdd(lattice, model, size, true).bits; };
  // With a tiny modulus there is a second valley near uSVP's block size, where one block fills the lattice.
  const Count balanced = minimise(kBlockSizes, usvp_block_size, kPrimalReach, widest_bits).at;
  const Minimum best = std::min(minimise(kBlockSizes, balanced, kPrimalReach, cheapest_bits),
                                minimise(kBlockSizes, usvp_block_size, kPrimalReach, cheapest_bits),
                                [](const Minimum& a, const Minimum& b) { return a.bits < b.bits; });
  if (best.bits == kNever) return std::nullopt;
  const BddRun run = run_bdd(lattice, model, best.at, true);
  return Attack{
      "bdd",
      run.bits,
      static_cast<std::size_t>(best.at),
      {{"lattice_dimension", run.lattice_dimension}, {"decoding_dimension", run.decoding_dimension}}};
}

}  // namespace hetool::security::modern
