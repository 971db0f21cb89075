#pragma once

#include <vector>

#include "compile/binding.h"
#include "engine/input.h"

/// Follows rows from `encrypt` through `eval` and `merge`, so that none is counted twice.
namespace hetool::runtime {

/// The origins of the result of a job, which has this content id.
[[nodiscard]] format::Origins origins_of_result(const compile::Binding& binding,
                                                const std::vector<engine::Input>& inputs,
                                                const Digest& content_id);

/// The origins of tables that are stacked. It refuses two that have an origin in common, unless that is
/// allowed.
[[nodiscard]] format::Origins origins_of_stack(const std::vector<format::ContainerReader>& tables,
                                               bool allows_repeats);

}  // namespace hetool::runtime
