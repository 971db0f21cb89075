#pragma once

#include "engine/input.h"

/// Follows rows from `encrypt` through `eval` and `merge`, so that none is counted twice.
namespace hetool::runtime {

/// Of the result of a job, which has this content id.
[[nodiscard]] io::Origins origins_of_result(const Binding& binding, const std::vector<Input>& inputs,
                                            const Digest& content_id);

/// Of tables that are stacked. It refuses two that have an origin in common, unless that is allowed.
[[nodiscard]] io::Origins origins_of_stack(const std::vector<io::ContainerReader>& tables,
                                           bool allows_repeats);

}  // namespace hetool::runtime
