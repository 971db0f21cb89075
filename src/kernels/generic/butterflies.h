#pragma once

#include "kernels/generic/field.h"

namespace hetool::kernels {

/// Pieces of a cyclic NTT on values held in registers.
///
/// `spread` is the Cooley-Tukey network F, from natural to bit-reversed order. `gather` is its transpose,
/// not its inverse, so both use the same twiddles, and gather(D spread(x)) applies a Hankel matrix.
/// Each works below one node of the NTT's tree. Below the root, the first twiddle of each layer is 1.
template <typename Lane>
class Butterflies {
 public:
  using F = Field<Lane>;
  using Value = typename F::Value;

  HETOOL_INLINE explicit Butterflies(const TensorPlan& plan)
      : field_(plan.modulus), twiddles_(plan.twiddles) {}

  [[nodiscard]] HETOOL_INLINE const F& field() const { return field_; }

  /// The first `Layers` layers on `Size` values.
  template <std::size_t Size, std::size_t Layers, bool Root>
  HETOOL_INLINE void spread(Value* r, std::size_t node = 0) const {
    unroll_late<Layers>([&](auto layer) HETOOL_INLINE_LAMBDA {
      for_each_pair<Size, Root>(
          r, node, layer, [&](Value& x, Value& y, const Factor& twiddle, bool trivial) HETOOL_INLINE_LAMBDA {
            if (!trivial) y = field_.times(y, twiddle);
            field_.add_subtract(x, y);
          });
    });
  }

  template <std::size_t Size, std::size_t Layers, bool Root>
  HETOOL_INLINE void gather(Value* r, std::size_t node = 0) const {
    unroll_late<Layers>([&](auto step) HETOOL_INLINE_LAMBDA {
      for_each_pair<Size, Root>(
          r, node, Layers - 1 - step,
          [&](Value& x, Value& y, const Factor& twiddle, bool trivial) HETOOL_INLINE_LAMBDA {
            field_.add_subtract(x, y, trivial ? Lane::kAddLimit : Lane::kTimesLimit);
            if (!trivial) y = field_.times_lazily(y, twiddle);
          });
    });
  }

  /// gather(D spread(r)) on 2^Layers values. The last layer of each network and D together are a symmetric
  /// matrix [a b; b c] on each pair, which takes three products instead of four: `middle` holds b, a - b, c -
  /// b.
  template <std::size_t Layers, bool Root>
  HETOOL_INLINE void hankel(Value* r, std::size_t node, const Factor* middle) const {
    constexpr std::size_t kSize = std::size_t{1} << Layers;
    spread<kSize, Layers - 1, Root>(r, node);
    unroll_late<kSize / 2>([&](auto pair) HETOOL_INLINE_LAMBDA {
      Value& x = r[2 * pair];
      Value& y = r[2 * pair + 1];
      field_.make_room(x, y, Lane::kTimesLimit);
      const Value shared = field_.times_lazily(field_.add(x, y), middle[3 * pair]);
      x = field_.add(shared, field_.times_lazily(x, middle[3 * pair + 1]));
      y = field_.add(shared, field_.times_lazily(y, middle[3 * pair + 2]));
    });
    gather<kSize, Layers - 1, Root>(r, node);
  }

 private:
  template <std::size_t Size, bool Root, typename Butterfly>
  HETOOL_INLINE void for_each_pair(Value* r, std::size_t node, std::size_t layer, Butterfly butterfly) const {
    unroll_late<Size / 2>([&](auto pair) HETOOL_INLINE_LAMBDA {
      const std::size_t half = Size >> (layer + 1);
      const std::size_t group = pair / half;
      const std::size_t first = 2 * group * half + pair % half;
      butterfly(r[first], r[first + half], twiddles_[(node << layer) + group], Root && group == 0);
    });
  }

  F field_;
  const Factor* twiddles_;
};

}  // namespace hetool::kernels
