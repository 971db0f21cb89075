#pragma once

#include "schemes/bfv/noise_model.h"

/// Chooses the cheapest moduli whose roundings stay within an allowance, given as Noise::size_bits.
/// Where nothing does, the choice is the one that adds least.
namespace hetool::bfv {

[[nodiscard]] std::size_t choose_level(const NoiseModel& model, double allowance, std::size_t highest);

[[nodiscard]] ProductMethod choose_product(const NoiseModel& model, double operand_allowance,
                                           double result_allowance, std::size_t highest);

/// The allowance is for each key switch of a sum over slots.
[[nodiscard]] KeySwitch choose_rotation(const NoiseModel& model, double allowance);

}  // namespace hetool::bfv
