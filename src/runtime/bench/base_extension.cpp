#include "runtime/bench/base_extension.h"

namespace hetool::runtime::bench {

std::vector<Timing> time_base_extension(const kernels::Backend& /*backend*/) { return {}; }

}  // namespace hetool::runtime::bench
