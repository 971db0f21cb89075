#pragma once

#include "schemes/exact/noise_model.h"

/// Chooses the cheapest moduli whose roundings stay within an allowance, given as Noise::size_bits.
/// Where nothing does, the choice is the one that adds least.
namespace hetool::exact {

[[nodiscard]] std::size_t choose_level(const NoiseModel& model, double allowance, std::size_t highest);

/// The level to which the part in s^2 is rounded, at the end of a row.
[[nodiscard]] std::size_t choose_square_level(const NoiseModel& model, double allowance, std::size_t highest);
[[nodiscard]] KeySwitch choose_relinearisation(const NoiseModel& model, double allowance, std::size_t level,
                                               std::size_t most_key_primes);

[[nodiscard]] Hoisting choose_hoisting(const NoiseModel& model, double allowance, std::size_t highest);

/// The allowance is for each key switch of a sum over slots.
[[nodiscard]] KeySwitch choose_rotation(const NoiseModel& model, double allowance);

}  // namespace hetool::exact
