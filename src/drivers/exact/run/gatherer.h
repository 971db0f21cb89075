#pragma once

#include "drivers/scheme.h"

namespace hetool::exact {

/// It keeps references to both. The key can move slots, and the pieces have a chunk for each wire, at the top
/// level.
[[nodiscard]] std::unique_ptr<drivers::Gatherer> make_gatherer(const ring::Ring& ring,
                                                               const format::ContainerReader& key);

}  // namespace hetool::exact
