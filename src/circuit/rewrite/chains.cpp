#include "circuit/rewrite/chains.h"

#include <algorithm>
#include <tuple>

namespace hetool::rewrite {
namespace {

constexpr std::size_t kMaxJumps = 20;

}  // namespace

std::vector<Literal> ChainShortener::jumps(NodeId gate, std::span<const Cut> cuts) {
  const std::optional<Block> step = last_step(gate, cuts);
  if (!step) return {};
  Graph& target = synthesiser_.target();
  const auto depth = [&](const Block& map) {
    return std::max(target.depth(map.offset), target.depth(map.slope));
  };
  const auto apply = [&](const Block& map, Literal value) {
    return target.add_sum(map.offset, target.add_product(map.slope, value));
  };
  std::vector<Literal> options;
  for (Block block = *step; options.size() < kMaxJumps;) {
    const Literal start = synthesiser_(block.start);
    options.push_back(apply(block, start));
    const std::optional<Block>& before = blocks_[block.start];
    // A block stays apart from an earlier one that takes longer, to merge with those that follow.
    if (!blocks_[gate] && depth(block) < (before ? depth(*before) : target.depth(start)))
      blocks_[gate] = block;
    if (!before) break;
    const Literal offset = apply(block, before->offset);
    block = {before->start, offset, target.add_product(block.slope, before->slope)};
  }
  return options;
}

/// Of all cuts with one latest leaf, that whose other leaves give the earliest map, and then the longest
/// step.
std::optional<ChainShortener::Block> ChainShortener::last_step(NodeId gate, std::span<const Cut> cuts) {
  struct Step {
    NodeId start = 0;
    TruthTable offset = 0;
    TruthTable slope = 0;
    const Cut* cut = nullptr;
  };
  std::optional<Step> best;
  std::tuple<Depth, Depth, std::size_t> best_rank;
  for (const Cut& cut : cuts) {
    const auto depth_of = [this](NodeId leaf) { return source_[leaf].depth; };
    const auto* latest = std::ranges::max_element(cut.leaves, {}, depth_of);
    const Depth start_depth = depth_of(*latest);
    if (std::ranges::count(cut.leaves, start_depth, depth_of) > 1) continue;
    const std::size_t variable = latest - cut.leaves.begin();
    const Step step{*latest, cofactor(cut.function, variable, false), derivative(cut.function, variable),
                    &cut};
    Leaves as_written;
    for (std::size_t leaf = 0; leaf < cut.size; ++leaf) as_written[leaf] = Literal(cut.leaves[leaf]);
    const Depth map_depth =
        std::max(least_depth(source_, step.offset, as_written), least_depth(source_, step.slope, as_written));
    const std::tuple rank(map_depth, start_depth,
                          synthesiser_.products(step.offset) + synthesiser_.products(step.slope));
    if (map_depth < source_[gate].depth && (!best || rank < best_rank)) {
      best = step;
      best_rank = rank;
    }
  }
  if (!best) return std::nullopt;
  const Leaves leaves = synthesiser_.leaves_of(*best->cut);
  const Literal offset = synthesiser_.cheap(best->offset, leaves);
  return Block{best->start, offset, synthesiser_.cheap(best->slope, leaves)};
}

}  // namespace hetool::rewrite
