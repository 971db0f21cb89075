#pragma once

#include "rlwe/flooding.h"
#include "schemes/ckks/encoder.h"
#include "schemes/ckks/estimate.h"

namespace hetool::ckks {

/// No flood is more than this many standard deviations.
constexpr double kFloodReach = 9.5;

/// Gives a column the bounds that it has after so many floods of its ciphertexts. It returns the flood of
/// each wire, or the one of all cells. Under a single key each comes with an encryption of zero.
[[nodiscard]] std::vector<rlwe::Flood> add_floods(const Context& context, ColumnEstimate& column,
                                                  bool has_cells, std::size_t floods);

/// Where all slots have one value, their mean is decoded, and most of a flood cancels there.
[[nodiscard]] Deviation in_mean_of_slots(const Context& context, Deviation deviation);

/// Adds secret Gaussian noise of this standard deviation to each value, down to its last bit and with no
/// branch. Where the noise would not fit, all is first divided by a power of two; it returns that exponent.
[[nodiscard]] int flood(Values& values, double deviation);

}  // namespace hetool::ckks
