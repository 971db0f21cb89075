#pragma once

#include "kernels/generic/field.h"
#include "kernels/generic/lookahead.h"
#include "kernels/generic/tree.h"

namespace hetool::kernels {

/// The NTT modulo X^n + 1: Cooley-Tukey forward and Gentleman-Sande back, with the twist merged into the
/// twiddles (Longa and Naehrig 2016).
///
/// The root of its tree is node 1. An operand keeps the transposed order of the leaves.
///
/// The inverse of a node's twiddle is minus that of its mirror image in the layer, so one table serves both
/// directions. For that to hold lane by lane, the second half of the leaves has its lanes reversed.
template <typename Lane>
class Negacyclic : Tree<Lane> {
 public:
  template <bool Forward>
  static void transform(const NegacyclicPlan& plan, std::span<Word> values) {
    Ahead ahead(plan.upcoming, values.size());
    unroll<kMaxNegacyclicLayers - kMinNegacyclicLayers + 1>([&](auto step) HETOOL_INLINE_LAMBDA {
      constexpr std::size_t kLayers = kMinNegacyclicLayers + step;
      if (values.size() != std::size_t{1} << kLayers) return;
      const Blocks root{values.data(), values.size(), 1, 1};
      if constexpr (Forward)
        forward<kLayers, Lane::kCanonical, true>(plan, root, ahead);
      else
        inverse<kLayers, true>(plan, root, ahead);
    });
  }

 private:
  using F = Field<Lane>;
  using Ahead = Lookahead<Lane>;
  using Value = typename F::Value;
  using Raw = typename Lane::Raw;
  using Words = typename Lane::Words;
  using Blocks = typename Tree<Lane>::Blocks;
  using Tree<Lane>::kLeafLayers, Tree<Lane>::kInverseBound, Tree<Lane>::pass_layers, Tree<Lane>::fixed_size,
      Tree<Lane>::bound_after;

  enum class Input { lazy, canonical, source };

  static constexpr std::size_t kWidth = Lane::kWidth;
  static constexpr std::size_t kLeaf = kNegacyclicLeaf;
  static constexpr std::size_t kNodeWords = Lane::kLeafWords * kWidth;
  static constexpr std::size_t kLeafWeights = (kLeaf - 1) * kNodeWords;
  /// In a lane with so much room that no forward layer reduces, one bound serves for all, and so one copy of
  /// a pass.
  static constexpr int shared_bound(int bound) {
    constexpr int kGrowth = kMaxNegacyclicLayers * Lane::times_bound(Lane::kTimesLimit);
    return Lane::kCanonical + 2 * kGrowth <= Lane::kAddLimit ? Lane::kCanonical + kGrowth : bound;
  }

  template <std::size_t Layers, int Bound, bool Root>
  static void forward(const NegacyclicPlan& plan, const Blocks& blocks, Ahead& ahead) {
    if constexpr (Layers == kLeafLayers) {
      forward_leaves<shared_bound(Bound)>(plan, blocks, ahead);
    } else {
      constexpr std::size_t kPass = pass_layers(Layers);
      if constexpr (!Root)
        forward_pass<kPass, fixed_size(Layers), shared_bound(Bound), Input::lazy>(plan, blocks, ahead);
      else if (plan.source.words == nullptr)
        forward_pass<kPass, 0, Bound, Input::canonical>(plan, blocks, ahead);
      else
        forward_pass<kPass, 0, Bound, Input::source>(plan, blocks, ahead);
      blocks.template descend<Layers>([&](const Blocks& below) {
        forward<Layers - kPass, bound_after(Bound, kPass), false>(plan, below, ahead);
      });
    }
  }

  template <std::size_t Layers, bool Root>
  static void inverse(const NegacyclicPlan& plan, const Blocks& blocks, Ahead& ahead) {
    if constexpr (Layers == kLeafLayers) {
      inverse_leaves(plan, blocks, ahead);
    } else {
      constexpr std::size_t kPass = pass_layers(Layers);
      blocks.template descend<Layers>(
          [&](const Blocks& below) { inverse<Layers - kPass, false>(plan, below, ahead); });
      inverse_pass<kPass, fixed_size(Layers), Root>(plan, blocks, ahead);
    }
  }

  /// Calls `butterfly(x, y, layer, group)` for each pair of each layer, from the top or from the bottom.
  template <std::size_t Layers, bool Downward, typename Butterfly>
  HETOOL_INLINE static void network(Value* r, Butterfly butterfly) {
    constexpr std::size_t kPairs = std::size_t{1} << (Layers - 1);
    const auto run = [&](std::size_t step) HETOOL_INLINE_LAMBDA {
      const std::size_t layer = Downward ? step / kPairs : Layers - 1 - step / kPairs;
      const std::size_t half = kPairs >> layer;
      const std::size_t group = step % kPairs / half;
      const std::size_t first = 2 * group * half + step % half;
      butterfly(r[first], r[first + half], layer, group);
    };
    // Unrolled late, an inverse pass spills its inputs with GCC 12. It has few copies anyway.
    if constexpr (Downward)
      unroll_late<Layers * kPairs>(run);
    else
      unroll<Layers * kPairs>(run);
  }

  /// (x, y) becomes (x + y, y - x): the sign is that of the mirrored twiddle, which comes next.
  HETOOL_INLINE static void unmix(const F& field, Value& x, Value& y) {
    Value sum = y;
    y = x;
    field.add_subtract(sum, y, Lane::kTimesLimit);
    x = sum;
  }

  template <std::size_t Layers, std::size_t FixedSize, int Bound, Input From>
  __attribute__((noinline)) static void forward_pass(const NegacyclicPlan& plan, const Blocks blocks,
                                                     Ahead& ahead) {
    const F field(plan.modulus);
    const Factor* twiddles = plan.twiddles;
    const Shifted source = plan.source;
    const Words prime = Words{} + plan.modulus.value;
    const std::size_t size = FixedSize != 0 ? FixedSize : blocks.size;
    const std::size_t stride = size >> Layers;
    for (std::size_t index = 0; index < blocks.count; ++index) {
      const std::size_t node = blocks.first_node + index;
      Word* const first = blocks.words + index * size;
      for (Word* at = first; at != first + stride; at += kWidth, ahead.template advance<1 << Layers>())
        in_registers<Value, 1 << Layers>(
            [&](std::size_t i) HETOOL_INLINE_LAMBDA {
              if constexpr (From == Input::source) {
                const Words sum =
                    F::template read<Words>(source.words + (at - first) + i * stride) + source.offset;
                return Value{Lane::from_words(Lane::fold(sum, prime)), Lane::kCanonical};
              }
              return From == Input::canonical ? F::load_canonical(at + i * stride)
                                              : F::load(at + i * stride, Bound);
            },
            [&](Value* r) HETOOL_INLINE_LAMBDA {
              network<Layers, true>(
                  r, [&](Value& x, Value& y, std::size_t layer, std::size_t group) HETOOL_INLINE_LAMBDA {
                    const Factor& twiddle = twiddles[(node << layer) + group];
                    // The next layer multiplies the second half of each half.
                    const bool is_multiplied_next = ((&x - r) & (1 << Layers >> (layer + 2))) != 0;
                    y = is_multiplied_next ? field.times_lazily(y, twiddle) : field.times(y, twiddle);
                    field.add_subtract(x, y);
                  });
            },
            [&](std::size_t i, Value x) HETOOL_INLINE_LAMBDA {
              constexpr int kAfter = bound_after(Bound, Layers);
              F::write(at + i * stride, field.within(x, kAfter));
            });
    }
  }

  template <std::size_t Layers, std::size_t FixedSize, bool Root>
  __attribute__((noinline)) static void inverse_pass(const NegacyclicPlan& plan, const Blocks blocks,
                                                     Ahead& ahead) {
    const F field(plan.modulus);
    const Factor* twiddles = plan.twiddles;
    const Factor scale = plan.scale;
    const Factor scaled_twiddle = plan.scaled_root_twiddle;
    const std::size_t size = FixedSize != 0 ? FixedSize : blocks.size;
    const std::size_t stride = size >> Layers;
    for (std::size_t index = 0; index < blocks.count; ++index) {
      const std::size_t after_mirror = blocks.mirror(index) + 1;
      Word* const first = blocks.words + index * size;
      for (Word* at = first; at != first + stride; at += kWidth, ahead.template advance<1 << Layers>())
        in_registers<Value, 1 << Layers>(
            [&](std::size_t i) HETOOL_INLINE_LAMBDA { return F::load(at + i * stride, kInverseBound); },
            [&](Value* r) HETOOL_INLINE_LAMBDA {
              network<Layers, false>(
                  r, [&](Value& x, Value& y, std::size_t layer, std::size_t group) HETOOL_INLINE_LAMBDA {
                    unmix(field, x, y);
                    const bool last = Root && layer == 0;
                    if (last) x = field.times(x, scale);
                    y = field.times_lazily(
                        y, last ? scaled_twiddle : twiddles[(after_mirror << layer) - 1 - group]);
                  });
            },
            [&](std::size_t i, Value x) HETOOL_INLINE_LAMBDA {
              if constexpr (Root)
                F::write(at + i * stride, field.to_canonical(x));
              else
                F::write(at + i * stride, field.within(x, kInverseBound));
            });
    }
  }

  /// Where the i-th vector of a transposition lies among kWidth leaves. `reversal` is 0 or kWidth - 1.
  static constexpr std::size_t leaf_at(std::size_t i, std::size_t reversal) {
    return (i % kWidth ^ reversal) * kLeaf + i / kWidth * kWidth;
  }

  /// Calls `work(words, leaf, reversal)` for each kWidth leaves, where `leaf` counts from the first of all.
  template <typename Work>
  HETOOL_INLINE static void for_each_leaves(const Blocks& blocks, std::size_t all_leaves, Work work) {
    for (std::size_t index = 0; index < blocks.count; index += kWidth) {
      const std::size_t leaf = blocks.first_node + index - all_leaves;
      work(blocks.words + index * kLeaf, leaf, 2 * leaf < all_leaves ? 0 : kWidth - 1);
    }
  }

  template <int Bound>
  __attribute__((noinline)) static void forward_leaves(const NegacyclicPlan& plan, const Blocks blocks,
                                                       Ahead& ahead) {
    const F field(plan.modulus);
    const Word* const table = plan.leaf_twiddles;
    for_each_leaves(blocks, plan.leaves, [&](Word* words, std::size_t leaf, std::size_t reversal) {
      const Word* weights = table + leaf / kWidth * kLeafWeights;
      ahead.template advance<kLeaf>();
      Raw raw[kLeaf];
      unroll<kLeaf>(
          [&](auto i) HETOOL_INLINE_LAMBDA { raw[i] = F::template read<Raw>(words + leaf_at(i, reversal)); });
      transpose_eight<Lane>(raw);
      in_registers<Value, kLeaf>(
          [&](std::size_t i) HETOOL_INLINE_LAMBDA {
            return Value{raw[i], Bound};
          },
          [&](Value* r) HETOOL_INLINE_LAMBDA {
            network<kLeafLayers, true>(
                r, [&](Value& x, Value& y, std::size_t layer, std::size_t group) HETOOL_INLINE_LAMBDA {
                  y = field.times_leaf(y, weights + ((1 << layer) - 1 + group) * kNodeWords);
                  field.add_subtract(x, y);
                });
          },
          [&](std::size_t i, Value x)
              HETOOL_INLINE_LAMBDA { F::write(words + i * kWidth, field.to_operand(x)); });
    });
  }

  __attribute__((noinline)) static void inverse_leaves(const NegacyclicPlan& plan, const Blocks blocks,
                                                       Ahead& ahead) {
    const F field(plan.modulus);
    const Word* const last = plan.leaf_twiddles + (plan.leaves / kWidth - 1) * kLeafWeights;
    for_each_leaves(blocks, plan.leaves, [&](Word* words, std::size_t leaf, std::size_t reversal) {
      const Word* weights = last - leaf / kWidth * kLeafWeights;
      ahead.template advance<kLeaf>();
      Raw raw[kLeaf];
      in_registers<Value, kLeaf>(
          [&](std::size_t i) HETOOL_INLINE_LAMBDA { return F::load(words + i * kWidth, Lane::kRelaxed); },
          [&](Value* r) HETOOL_INLINE_LAMBDA {
            network<kLeafLayers, false>(
                r, [&](Value& x, Value& y, std::size_t layer, std::size_t group) HETOOL_INLINE_LAMBDA {
                  unmix(field, x, y);
                  y = field.times_leaf(y, weights + ((2 << layer) - 2 - group) * kNodeWords);
                });
          },
          [&](std::size_t i, Value x) HETOOL_INLINE_LAMBDA { raw[i] = field.within(x, kInverseBound); });
      transpose_eight<Lane>(raw);
      unroll<kLeaf>([&](auto i) HETOOL_INLINE_LAMBDA { F::write(words + leaf_at(i, reversal), raw[i]); });
    });
  }
};

}  // namespace hetool::kernels
