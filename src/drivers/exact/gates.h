#pragma once

#include <memory>

#include "compile/plan.h"
#include "drivers/exact/wiring.h"

namespace hetool::exact {

/// A wired circuit, as the pipeline sees it.
[[nodiscard]] std::shared_ptr<const compile::Gates> gates_of(Wiring wiring);

/// What some gates take on packed words.
struct WordNeeds {
  std::set<std::size_t> rotations;
  std::size_t products = 0;
};

/// For gates from `gates_of`; nothing if they do not treat all bits of such words alike.
[[nodiscard]] std::optional<WordNeeds> word_needs(const compile::Gates& gates, std::size_t bits);

/// General parameters leave a bit at each level for adding two values, and eight for longer sums and
/// constants.
[[nodiscard]] constexpr double general_reserve_bits(std::size_t depth) {
  return 8 + static_cast<double>(depth);
}

}  // namespace hetool::exact
