#pragma once

#include "drivers/scheme.h"

namespace hetool::ckks {

[[nodiscard]] const drivers::Scheme& driver();

}  // namespace hetool::ckks
