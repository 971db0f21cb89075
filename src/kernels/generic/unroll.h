#pragma once

#include <cstddef>
#include <utility>

#include "base/word.h"

// Results never depend on inlining, so a build that cares only for those may leave it to the compiler.
#ifdef HETOOL_NO_FORCED_INLINE
#define HETOOL_INLINE inline
#define HETOOL_INLINE_LAMBDA
#else
#define HETOOL_INLINE inline __attribute__((always_inline))
#define HETOOL_INLINE_LAMBDA __attribute__((always_inline))
#endif

namespace hetool::kernels {

template <typename Body, std::size_t... Index>
HETOOL_INLINE void unroll_over([[maybe_unused]] Body body, std::index_sequence<Index...> /*indices*/) {
  (body(std::integral_constant<std::size_t, Index>{}), ...);
}

/// Calls `body` with each index below `Count` as a constant, so that arrays become registers.
template <std::size_t Count, typename Body>
HETOOL_INLINE void unroll(Body body) {
  unroll_over(body, std::make_index_sequence<Count>{});
}

/// The same straight code, from a loop that is unrolled only after inlining. GCC optimises a body again at
/// each level of inlining, so this compiles far sooner where copies nest.
template <std::size_t Count, typename Body>
HETOOL_INLINE void unroll_late(Body body) {
#ifndef HETOOL_NO_FORCED_INLINE
#pragma GCC unroll 16
#endif
  for (std::size_t i = 0; i != Count; ++i) body(i);
}

/// Calls `body` with `flag` as a constant. Only `body` is compiled twice, not the function around it.
template <typename Body>
HETOOL_INLINE void specialise(bool flag, Body body) {
  flag ? body(std::true_type{}) : body(std::false_type{});
}

/// Takes `Count` values from `load(i)`, runs `step` on them, and hands them to `store(i, value)`.
template <typename Value, std::size_t Count, typename Load, typename Step, typename Store>
HETOOL_INLINE void in_registers(Load load, Step step, Store store) {
  Value r[Count];
  unroll_late<Count>([&](auto i) HETOOL_INLINE_LAMBDA { r[i] = load(i); });
  step(r);
  unroll_late<Count>([&](auto i) HETOOL_INLINE_LAMBDA { store(i, r[i]); });
}

/// Transposes each square of a lane's width among eight vectors.
template <typename Lane>
HETOOL_INLINE void transpose_eight(typename Lane::Raw (&r)[8]) {
  unroll<8 / Lane::kWidth>([&](auto square)
                               HETOOL_INLINE_LAMBDA { Lane::transpose(r + square * Lane::kWidth); });
}

/// A request for the second level holds none of the first level's few slots for misses, so far more can be
/// under way. The values are those of __builtin_prefetch.
enum class CacheLevel { second = 2, first = 3 };

/// Asks for the cache lines of `Words` words. The address need not be valid.
template <std::size_t Words, CacheLevel Level = CacheLevel::second>
HETOOL_INLINE void prefetch(const Word* first) {
  unroll<(Words + 7) / 8>([&](auto line) HETOOL_INLINE_LAMBDA {
    __builtin_prefetch(first + 8 * line, 0, static_cast<int>(Level));
  });
}

}  // namespace hetool::kernels
