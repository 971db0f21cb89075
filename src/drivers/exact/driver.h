#pragma once

#include "drivers/scheme.h"

namespace hetool::exact {

/// FV with its three multipliers, BGV and YASHE.
[[nodiscard]] const drivers::Scheme& driver();

}  // namespace hetool::exact
