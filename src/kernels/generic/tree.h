#pragma once

#include <algorithm>

#include "kernels/backend.h"
#include "kernels/generic/unroll.h"

namespace hetool::kernels {

/// How a long NTT walks its tree. A pass does several layers on values held in registers, and large blocks
/// are finished one at a time, so that they stay in cache. The last three layers, the leaves, have a block in
/// each lane.
template <typename Lane>
struct Tree {
  static constexpr std::size_t kLeafLayers = 3;
  /// A block of this many layers fits the first-level cache beside its twiddles.
  static constexpr std::size_t kCachedLayers = 11;
  /// Between passes towards the root. Two layers of sums then need no reduction, where the lane has the room.
  static constexpr int kInverseBound = std::clamp(Lane::kAddLimit / 4, Lane::kRelaxed, Lane::kTight);

  /// Three layers fill the registers and a cache set. Passes of two, at the top, take up the remainder.
  static constexpr std::size_t pass_layers(std::size_t layers) { return layers % 3 == 0 ? 3 : 2; }

  /// The smallest blocks get a pass of their own, with no loop inside it. Others share one, and have 0 here.
  static constexpr std::size_t fixed_size(std::size_t layers) {
    return layers == 2 * kLeafLayers ? std::size_t{1} << layers : 0;
  }

  static constexpr int bound_after(int bound, std::size_t layers) {
    for (; layers > 0; --layers) {
      const int product = Lane::times_bound(bound);
      bound = (bound + product > Lane::kAddLimit ? Lane::kRelaxed : bound) + product;
    }
    return bound;
  }

  /// Adjacent blocks of `size` words, each below one node. Node k has the children 2 k and 2 k + 1.
  struct Blocks {
    Word* words;
    std::size_t size;
    std::size_t first_node;
    std::size_t count;

    [[nodiscard]] std::size_t mirror(std::size_t index) const {
      return (first_node + index) ^ (~Word{0} >> 1 >> __builtin_clzll(first_node));
    }

    /// Calls `work` on the blocks that a pass leaves of these, which have `Layers` layers.
    template <std::size_t Layers, std::size_t Pass = pass_layers(Layers), typename Work>
    HETOOL_INLINE void descend(Work work) const {
      const Blocks below{words, size >> Pass, first_node << Pass, count << Pass};
      if constexpr (Layers <= kCachedLayers)
        work(below);
      else
        for (std::size_t index = 0; index < below.count; ++index)
          work(Blocks{words + index * below.size, below.size, below.first_node + index, 1});
    }
  };
};

}  // namespace hetool::kernels
