#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "drivers/ckks/lower/circuit.h"
#include "params/spec.h"
#include "schemes/ckks/estimate.h"
#include "schemes/ckks/flooding.h"

namespace hetool::ckks {

/// An integer is exact while its error is below this.
constexpr double kIntegerError = 0.25;

/// The standard deviation of the noise that hides this one (Li, Micciancio, Schultz and Sorrell 2022), where
/// so many values of a ciphertext are shown.
[[nodiscard]] double flood_deviation(const Deviation& deviation, std::size_t opened);

/// The error of a wire once it is decoded, in its column's units.
[[nodiscard]] double wire_error(const Deviation& deviation, const Interval& range);
/// The same for a real, which is flooded for so many values unless `opened` is 0, and becomes a decimal.
[[nodiscard]] double real_error(const Deviation& deviation, const Interval& range, std::size_t opened);

/// A real with this error is printed to a multiple of 10^last_place, and is then within `stated_error`.
[[nodiscard]] int last_place(double error, const Precision& precision);
[[nodiscard]] double stated_error(double error, const Precision& precision);

/// The most error that a wire may have, in its column's units. With no precision, it only has to mean
/// something. For a cell it is only an aim.
[[nodiscard]] double allowed_error(const Output& output, std::size_t wire,
                                   const std::optional<Precision>& precision);

/// The same where the polynomials alone lose `fixed`, which by default is accepted of `abs`, `min` and `max`.
[[nodiscard]] double allowed_beside(double fixed, const Output& output, std::size_t wire,
                                    const std::optional<Precision>& precision);

/// The most error that flooding may leave in a real of this type. Parameters that were made with room for it
/// have been judged by `eval`, and any others have to keep their precision.
[[nodiscard]] double allowed_after_flooding(const ColumnType& type, const Precision& precision);

/// For each output, what the polynomials alone lose of it, if they had lost `inputs` of each input column.
[[nodiscard]] std::vector<double> approximation_errors(const Circuit& circuit,
                                                       const std::vector<double>& inputs);
/// The most that those take of what any output may be off by.
[[nodiscard]] double share_taken(const Circuit& circuit, const std::vector<double>& errors,
                                 const Precision& precision);
/// The fewest function bits at which `share` is at most a half, which leaves the rest to noise.
[[nodiscard]] int least_function_bits(const std::function<double(int)>& share);

}  // namespace hetool::ckks
