#pragma once

#include <memory>

#include "compile/plan.h"
#include "drivers/exact/lower/wiring.h"

namespace hetool::exact {

/// A wired circuit, as the pipeline sees it.
[[nodiscard]] std::shared_ptr<const compile::Gates> gates_of(Wiring wiring);

}  // namespace hetool::exact
