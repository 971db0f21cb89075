#pragma once

#include <memory>

#include "drivers/scheme.h"

namespace hetool::ckks {

/// A real gets only the digits that its error bound supports. With `shares`, it is flooded first.
[[nodiscard]] std::unique_ptr<drivers::Decoder> make_decoder(const ring::Ring& ring,
                                                             const rns::SmallPoly& secret,
                                                             const format::ContainerReader& table,
                                                             bool shares);

}  // namespace hetool::ckks
