#pragma once

#include "compile/computation.h"
#include "format/parameter_json.h"

namespace hetool::cli {

/// What `inspect` says of a circuit: its columns, and the products and depth of each way to run it.
[[nodiscard]] format::Json describe_computation(const compile::Computation& computation);

}  // namespace hetool::cli
