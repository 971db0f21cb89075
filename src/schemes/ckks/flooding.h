#pragma once

#include "schemes/ckks/encoder.h"

namespace hetool::ckks {

/// Adds secret Gaussian noise of this standard deviation to each value, down to its last bit and with no
/// branch. Where the noise would not fit, all is first divided by a power of two; it returns that exponent.
[[nodiscard]] int flood(Values& values, double deviation);

}  // namespace hetool::ckks
