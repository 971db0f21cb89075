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

}  // namespace hetool::exact
