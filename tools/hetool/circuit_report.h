#pragma once

#include "compile/computation.h"
#include "format/parameter_json.h"

namespace hetool::cli {

/// What `inspect` says of a circuit: its columns, and the products and depth of each way to run it.
[[nodiscard]] io::Json describe_computation(const Computation& computation);

}  // namespace hetool::cli
