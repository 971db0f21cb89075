#pragma once

#include <memory>

#include "drivers/scheme.h"

namespace hetool::ckks {

/// A real gets only the digits that its error bound supports. With `shares`, it is flooded first.
[[nodiscard]] std::unique_ptr<drivers::Decoder> make_decoder(const ring::Ring& ring,
                                                             const rns::SmallPoly& secret,
                                                             const format::ContainerReader& table,
                                                             bool shares);

/// The error of a real column, before it is rounded to its digits.
[[nodiscard]] double real_error(const format::Header& table, std::size_t column, bool is_flooded);

}  // namespace hetool::ckks
