#pragma once

#include "kernels/generic/butterflies.h"
#include "kernels/generic/lookahead.h"

namespace hetool::kernels {

/// Room for `Bands` NTTs of length 256, small enough to stay in the first-level cache. The point 16 a + b is
/// at (a, b). An NTT is two passes of sixteen values in registers: across a at the root, then along b below
/// node a.
///
/// A pass takes its values from `load(a, b, band)` and gives them to `store(a, b, band, value)`.
template <typename Lane, std::size_t Bands = 1>
class Tile {
 public:
  using Value = typename Field<Lane>::Value;
  using Raw = typename Lane::Raw;

  HETOOL_INLINE Tile(const Butterflies<Lane>& ntt, Lookahead<Lane>& ahead) : ntt_(ntt), ahead_(ahead) {}

  /// All the bands of one point.
  HETOOL_INLINE Raw* point(std::size_t index) { return values_[index]; }
  HETOOL_INLINE Word* words(std::size_t a, std::size_t b, std::size_t band) {
    return reinterpret_cast<Word*>(&values_[16 * a + b][band]);
  }

  /// To load from the tile, or store in it, values within `Bound`.
  template <int Bound>
  HETOOL_INLINE auto holding() {
    return [this](std::size_t a, std::size_t b, std::size_t band) HETOOL_INLINE_LAMBDA {
      return Value{values_[16 * a + b][band], Bound};
    };
  }
  template <int Bound>
  HETOOL_INLINE auto to_hold() {
    return [this](std::size_t a, std::size_t b, std::size_t band, Value x)
               HETOOL_INLINE_LAMBDA { values_[16 * a + b][band] = ntt_.field().within(x, Bound); };
  }

  /// Leaves the tile within kLoose.
  template <typename Load>
  HETOOL_INLINE void spread_across(Load load) {
    pass<true>(
        load,
        [this](Value* r, std::size_t /*b*/) HETOOL_INLINE_LAMBDA { ntt_.template spread<16, 4, true>(r); },
        to_hold<Lane::kLoose>());
  }

  /// Runs `step(values, a)` below each node.
  template <int Before, int After, typename Step>
  HETOOL_INLINE void along(Step step) {
    pass<false>(holding<Before>(), step, to_hold<After>());
  }

  /// Takes the tile within kTight.
  template <typename Store>
  HETOOL_INLINE void gather_across(Store store) {
    pass<true>(
        holding<Lane::kTight>(),
        [this](Value* r, std::size_t /*b*/) HETOOL_INLINE_LAMBDA { ntt_.template gather<16, 4, true>(r); },
        store);
  }

 private:
  template <bool Across, typename Load, typename Step, typename Store>
  HETOOL_INLINE void pass(Load load, Step step, Store store) {
    for (std::size_t j = 0; j < 16; ++j)
      for (std::size_t band = 0; band < Bands; ++band, ahead_.template advance<16>())
        in_registers<Value, 16>(
            [&](std::size_t i) HETOOL_INLINE_LAMBDA { return load(Across ? i : j, Across ? j : i, band); },
            [&](Value* r) HETOOL_INLINE_LAMBDA { step(r, j); },
            [&](std::size_t i, Value x)
                HETOOL_INLINE_LAMBDA { store(Across ? i : j, Across ? j : i, band, x); });
  }

  const Butterflies<Lane>& ntt_;
  Lookahead<Lane>& ahead_;
  Raw values_[256][Bands];
};

}  // namespace hetool::kernels
