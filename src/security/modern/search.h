#pragma once

#include <algorithm>

#include "security/modern/log_math.h"

/// Searches over whole numbers. They start from a hint, as neighbouring searches end close to each other.
namespace hetool::security::modern {

/// Both ends are included.
struct Range {
  Count low = 0;
  Count high = 0;

  [[nodiscard]] Count clamp(Count value) const { return std::clamp(value, low, high); }
};

/// The least value that passes a test which, once passed, stays passed; `range.high + 1` if none does.
template <class Test>
[[nodiscard]] Count first_passing(Range range, Count hint, const Test& passes) {
  Count failing = range.low - 1;
  Count passing = range.high + 1;
  Count probe = range.clamp(hint);
  for (Count stride = 1; failing < probe && probe < passing; stride *= 2) {
    const bool passed = passes(probe);
    (passed ? passing : failing) = probe;
    probe += passed ? -stride : stride;
  }
  while (passing - failing > 1) {
    probe = failing + (passing - failing) / 2;
    (passes(probe) ? passing : failing) = probe;
  }
  return passing;
}

struct Minimum {
  Count at = 0;
  double bits = kNever;
};

/// The minimum of a cost that falls and then rises. Where it is kNever, the minimum must lie higher.
/// Whole numbers of repetitions leave ripples on such costs, so the search looks `reach` steps past them.
template <class Cost>
[[nodiscard]] Minimum minimise(Range range, Count hint, Count reach, const Cost& cost) {
  // The minimum lies strictly between `below` and `above`, and so does `best`.
  Count below = range.low - 1;
  Count above = range.high + 1;
  Minimum best{range.clamp(hint), cost(range.clamp(hint))};
  const auto improves = [&](Count at) {
    const double bits = cost(at);
    const bool higher = at > best.at;
    if (bits < best.bits || (higher && best.bits == kNever)) {
      (higher ? below : above) = best.at;
      best = {at, bits};
      return true;
    }
    (higher ? above : below) = at;
    return false;
  };

  for (Count stride = 1; best.at + 1 < above && improves(std::min(best.at + stride, above - 1));) stride *= 2;
  for (Count stride = 1; best.at - 1 > below && improves(std::max(best.at - stride, below + 1));) stride *= 2;
  while (above - below > 2) {  // NOLINT(bugprone-infinite-loop): `improves` moves them.
    const Count room = above - best.at > best.at - below ? above - best.at : below - best.at;
    improves(best.at + (room > 0 ? 1 : -1) * std::max<Count>(1, std::abs(room) * 3 / 8));
  }

  // The walk is bounded, or it would creep along plateaus that are flat to a millionth of a bit.
  const Range walk{range.clamp(best.at - 4 * reach), range.clamp(best.at + 4 * reach)};
  const Count bottom = best.at;
  for (const Count direction : {1, -1})
    for (Count at = bottom + 2 * direction; at == walk.clamp(at) && std::abs(at - best.at) <= reach;
         at += direction)
      if (const double bits = cost(at); bits < best.bits) best = {at, bits};
  return best;
}

}  // namespace hetool::security::modern
