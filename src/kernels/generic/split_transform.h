#pragma once

#include "kernels/generic/butterflies.h"
#include "kernels/generic/lookahead.h"
#include "kernels/generic/tree.h"

namespace hetool::kernels {

/// The transform of a split ring, either way: one Hankel matrix over the group of its two axes, applied as a
/// cyclic NTT, a diagonal, and the NTT's transpose. Each block goes down the tree and comes up again while it
/// is in cache. The result is in the order of the group, so an automorphism only shifts an operand.
template <typename Lane>
class SplitTransform : Tree<Lane> {
 public:
  static void transform(const TensorPlan& plan, std::span<Word> values, bool is_forward) {
    Ahead ahead(plan.upcoming, values.size());
    const Blocks root{values.data(), values.size(), 0, 1};
    is_forward ? spread_pass<3, 0, Lane::kCanonical, End::canonical>(plan, root)
               : spread_pass<3, 0, Lane::kRelaxed, End::transformed>(plan, root);
    unroll<kMaxSplitLayers - kMinSplitLayers + 1>([&](auto step) HETOOL_INLINE_LAMBDA {
      constexpr std::size_t kLayers = kMinSplitLayers + step;
      if (values.size() != std::size_t{1} << kLayers) return;
      root.template descend<kLayers, 3>([&](const Blocks& below) {
        down_and_up<kLayers - 3, short_axis_layers(kLayers), kAfterRoot>(plan, below, ahead);
      });
    });
    is_forward ? gather_pass<3, 0, End::transformed>(plan, root, ahead)
               : gather_pass<3, 0, End::canonical>(plan, root, ahead);
  }

 private:
  using F = Field<Lane>;
  using Ahead = Lookahead<Lane>;
  using Value = typename F::Value;
  using Raw = typename Lane::Raw;
  using Blocks = typename Tree<Lane>::Blocks;
  using Tree<Lane>::kLeafLayers, Tree<Lane>::kCachedLayers, Tree<Lane>::kInverseBound,
      Tree<Lane>::pass_layers, Tree<Lane>::fixed_size, Tree<Lane>::bound_after;

  /// The form that a pass at the root reads or writes. Other passes are `within` the tree.
  enum class End { within, canonical, transformed };

  static constexpr std::size_t kWidth = Lane::kWidth;
  /// A lane with this much room never outgrows kTight on the way down, so all its passes share that bound.
  static constexpr bool kHasRoom = Lane::kAddLimit >= 1024 * Lane::kCanonical;
  /// The root has few products to keep its sums small. This reduces only the largest of them.
  static constexpr int kAfterRoot =
      kHasRoom ? Lane::kTight : std::min(Lane::kAddLimit, 7 * Lane::kCanonical / 2 + 1);

  template <std::size_t Layers, std::size_t ShortLayers, int Bound>
  static void down_and_up(const TensorPlan& plan, const Blocks& blocks, Ahead& ahead) {
    if constexpr (Layers == kLeafLayers) {
      leaves<ShortLayers, Bound>(plan, blocks);
    } else {
      constexpr std::size_t kPass = pass_layers(Layers);
      spread_pass<kPass, fixed_size(Layers), Bound, End::within>(plan, blocks);
      blocks.template descend<Layers>([&](const Blocks& below) {
        down_and_up<Layers - kPass, ShortLayers, kHasRoom ? Bound : bound_after(Bound, kPass)>(plan, below,
                                                                                               ahead);
      });
      gather_pass<kPass, fixed_size(Layers), End::within>(plan, blocks, ahead);
    }
  }

  /// One network waits for its own products, so neighbours go side by side, layer by layer.
  static constexpr std::size_t values_at_once(std::size_t layers, std::size_t fixed_size) {
    if (kWidth == 1) return std::size_t{1} << layers;
    return std::min(std::size_t{2} << layers, fixed_size != 0 ? fixed_size / kWidth : 16);
  }

  /// Calls `work(address, node)` for each `Count` vectors that some networks join.
  template <std::size_t Layers, std::size_t FixedSize, std::size_t Count, typename Work>
  HETOOL_INLINE static void for_each_network(const Blocks& blocks, Work work) {
    constexpr std::size_t kAcross = Count >> Layers;
    const std::size_t size = FixedSize != 0 ? FixedSize : blocks.size;
    const std::size_t stride = size >> Layers;
    for (std::size_t index = 0; index < blocks.count; ++index) {
      Word* const first = blocks.words + index * size;
      for (Word* at = first; at != first + stride; at += kAcross * kWidth)
        work([=](std::size_t i)
                 HETOOL_INLINE_LAMBDA { return at + i / kAcross * stride + i % kAcross * kWidth; },
             blocks.first_node + index);
    }
  }

  template <std::size_t Layers, std::size_t FixedSize, int Bound, End From>
  __attribute__((noinline)) static void spread_pass(const TensorPlan& plan, const Blocks blocks) {
    constexpr bool kRoot = From != End::within;
    constexpr std::size_t kCount = kRoot ? 8 : values_at_once(Layers, FixedSize);
    const Butterflies<Lane> ntt(plan);
    for_each_network<Layers, FixedSize, kCount>(
        blocks, [&](auto address, std::size_t node) HETOOL_INLINE_LAMBDA {
          in_registers<Value, kCount>(
              [&](std::size_t i) HETOOL_INLINE_LAMBDA {
                return From == End::canonical ? F::load_canonical(address(i)) : F::load(address(i), Bound);
              },
              [&](Value* r)
                  HETOOL_INLINE_LAMBDA { ntt.template spread<kCount, Layers, kRoot>(r, kRoot ? 0 : node); },
              [&](std::size_t i, Value x) HETOOL_INLINE_LAMBDA {
                constexpr int kAfter = kRoot ? kAfterRoot : bound_after(Bound, Layers);
                F::write(address(i), ntt.field().within(x, kAfter));
              });
        });
  }

  template <std::size_t Layers, std::size_t FixedSize, End To>
  __attribute__((noinline)) static void gather_pass(const TensorPlan& plan, const Blocks blocks,
                                                    Ahead& ahead) {
    constexpr bool kRoot = To != End::within;
    constexpr std::size_t kCount = kRoot ? 8 : values_at_once(Layers, FixedSize);
    const Butterflies<Lane> ntt(plan);
    for_each_network<Layers, FixedSize, kCount>(
        blocks, [&](auto address, std::size_t node) HETOOL_INLINE_LAMBDA {
          ahead.template advance<kCount>();
          in_registers<Value, kCount>(
              [&](std::size_t i) HETOOL_INLINE_LAMBDA { return F::load(address(i), kInverseBound); },
              [&](Value* r)
                  HETOOL_INLINE_LAMBDA { ntt.template gather<kCount, Layers, kRoot>(r, kRoot ? 0 : node); },
              [&](std::size_t i, Value x) HETOOL_INLINE_LAMBDA {
                if constexpr (To == End::canonical)
                  F::write(address(i), ntt.field().to_canonical(x));
                else if constexpr (To == End::transformed)
                  F::write(address(i), ntt.field().to_operand(x));
                else
                  F::write(address(i), ntt.field().within(x, kInverseBound));
              });
        });
  }

  /// Calls `butterfly(x, y, node)` for the pairs of a leaf that lie along the long axis.
  template <std::size_t Layers, bool Downward, typename Butterfly>
  HETOOL_INLINE static void along_long_axis(Value* r, Butterfly butterfly) {
    unroll_late<4 * Layers>([&](std::size_t step) HETOOL_INLINE_LAMBDA {
      const std::size_t layer = Downward ? step / 4 : Layers - 1 - step / 4;
      const std::size_t half = 4 >> layer;
      const std::size_t group = step % 4 / half;
      const std::size_t first = 2 * group * half + step % half;
      butterfly(r[first], r[first + half], (1 << layer) - 1 + group);
    });
  }

  /// The short axis lies within a leaf, and is a cyclic NTT of its own.
  template <std::size_t ShortLayers>
  HETOOL_INLINE static void leaf(const Butterflies<Lane>& ntt, Value* r, const Word* weights) {
    constexpr std::size_t kShort = std::size_t{1} << ShortLayers;
    const F& field = ntt.field();
    const Word* const diagonal = weights + (8 / kShort - 1) * kWidth;
    along_long_axis<kLeafLayers - ShortLayers, true>(
        r, [&](Value& x, Value& y, std::size_t node) HETOOL_INLINE_LAMBDA {
          y = field.times_each(y, weights + node * kWidth);
          field.add_subtract(x, y);
        });
    unroll_late<8 / kShort>([&](std::size_t run) HETOOL_INLINE_LAMBDA {
      ntt.template spread<kShort, ShortLayers, true>(r + run * kShort);
      unroll_late<kShort>([&](std::size_t i) HETOOL_INLINE_LAMBDA {
        r[run * kShort + i] = field.times_each(r[run * kShort + i], diagonal + (run * kShort + i) * kWidth);
      });
      ntt.template gather<kShort, ShortLayers, true>(r + run * kShort);
    });
    along_long_axis<kLeafLayers - ShortLayers, false>(
        r, [&](Value& x, Value& y, std::size_t node) HETOOL_INLINE_LAMBDA {
          field.add_subtract(x, y, Lane::kTimesLimit);
          y = field.times_each(y, weights + node * kWidth);
        });
  }

  template <std::size_t ShortLayers, int Bound>
  __attribute__((noinline)) static void leaves(const TensorPlan& plan, const Blocks blocks) {
    constexpr std::size_t kWeights = split_leaf_weights(ShortLayers);
    const Butterflies<Lane> ntt(plan);
    const Word* weights = plan.spectrum + blocks.first_node * kWeights;
    Word* const end = blocks.words + 8 * blocks.count;
    for (Word* words = blocks.words; words != end; words += 8 * kWidth, weights += kWeights * kWidth) {
      const auto vector = [words](std::size_t i)
                              HETOOL_INLINE_LAMBDA { return words + i % kWidth * 8 + i / kWidth * kWidth; };
      // The table is as long as a limb, and comes from memory. These are the weights of the next block.
      prefetch<kWeights * kWidth>(weights + (kWeights << (kCachedLayers - kLeafLayers)));
      Raw raw[8];
      unroll_late<8>([&](std::size_t i) HETOOL_INLINE_LAMBDA { raw[i] = F::template read<Raw>(vector(i)); });
      transpose_eight<Lane>(raw);
      in_registers<Value, 8>(
          [&](std::size_t i) HETOOL_INLINE_LAMBDA {
            return Value{raw[i], Bound};
          },
          [&](Value* r) HETOOL_INLINE_LAMBDA { leaf<ShortLayers>(ntt, r, weights); },
          [&](std::size_t i, Value x)
              HETOOL_INLINE_LAMBDA { raw[i] = ntt.field().within(x, kInverseBound); });
      transpose_eight<Lane>(raw);
      unroll_late<8>([&](std::size_t i) HETOOL_INLINE_LAMBDA { F::write(vector(i), raw[i]); });
    }
  }
};

}  // namespace hetool::kernels
