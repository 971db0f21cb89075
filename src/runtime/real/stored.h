#pragma once

#include "io/container.h"
#include "plan/real/estimate.h"

/// Tables under CKKS.
namespace hetool::runtime::reals {

using plan::reals::ColumnEstimate;

/// Between the container's opaque fields and what CKKS makes of them.
[[nodiscard]] ColumnEstimate read_estimates(const io::ContainerReader& table, std::size_t column);
[[nodiscard]] io::StoredColumn describe_column(const ColumnSpec& spec, const Encoding& encoding,
                                               const ColumnEstimate& estimates, const Parameters& parameters);

/// No printed value of a real column is further than this from the exact one.
[[nodiscard]] double error_bound(const io::ContainerReader& table, std::size_t column);
/// How many bits of its range's radius are right, in the wire that has the fewest.
[[nodiscard]] double predicted_bits(const io::ContainerReader& table);

}  // namespace hetool::runtime::reals
