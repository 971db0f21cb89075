#pragma once

#include <memory>

#include "drivers/scheme.h"

namespace hetool::exact {

/// It measures the noise, and holds it to the budget that the table's bound predicts.
[[nodiscard]] std::unique_ptr<drivers::Decoder> make_decoder(const ring::Ring& ring,
                                                             const rns::SmallPoly& secret,
                                                             const format::ContainerReader& table,
                                                             double predicted_budget_bits);

}  // namespace hetool::exact
