#pragma once

#include "drivers/ckks/schedule/estimate.h"
#include "format/container.h"

/// Tables under CKKS.
namespace hetool::runtime::reals {

using plan::reals::ColumnEstimate;

/// Between the container's opaque fields and what CKKS makes of them.
[[nodiscard]] ColumnEstimate read_estimates(const io::ContainerReader& table, std::size_t column);
[[nodiscard]] io::StoredColumn describe_column(const ColumnSpec& spec, const Encoding& encoding,
                                               const ColumnEstimate& estimates, const Parameters& parameters);

/// Of a real column, before it is rounded to its digits.
[[nodiscard]] double real_error(const io::ContainerReader& table, std::size_t column, bool is_flooded);
/// No printed value of a real column is further than this from the exact one.
[[nodiscard]] double error_bound(const io::ContainerReader& table, std::size_t column, bool is_flooded);

/// The refusal, if the noise for sharing would leave some real too little.
[[nodiscard]] std::optional<Error> problem_with_flooding(const io::ContainerReader& table);
[[nodiscard]] bool is_flooded_by_default(const io::ContainerReader& table);
/// How many bits of its range's radius are right, in the wire that has the fewest.
[[nodiscard]] double predicted_bits(const io::ContainerReader& table);

}  // namespace hetool::runtime::reals
