#include "runtime/bench/reductions.h"

namespace hetool::runtime::bench {

std::vector<Timing> time_reductions(const kernels::Backend& /*backend*/) { return {}; }

}  // namespace hetool::runtime::bench
