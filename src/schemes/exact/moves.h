#pragma once

#include <vector>

#include "schemes/exact/noise_model.h"

/// The slots of a ring modulo X^n + 1 are two cycles of n / 2. A move turns both, or swaps them, at the top
/// level.
namespace hetool::exact {

/// The exponent that takes slot j of each half to slot j + `distance`; and that which swaps the halves.
[[nodiscard]] std::size_t moving_exponent(const Context& context, std::size_t distance);
[[nodiscard]] inline std::size_t swapping_exponent(const Context& context) {
  return 2 * context.shape().dimension - 1;
}

/// The distances that have a key, falling: every power of two that unfolding takes, and every other one
/// below.
[[nodiscard]] std::vector<std::size_t> keyed_distances(const Context& context);
/// Those that add up to a distance below n / 2.
[[nodiscard]] std::vector<std::size_t> steps_of(const Context& context, std::size_t distance);

/// Its digits are the rows of the keys.
[[nodiscard]] inline KeySwitch move_method(const Context& context) {
  return {context.top_level(), context.key_primes() - context.top_level(), context.key_primes()};
}

/// Adds `term` times X^power, which is below n. Both have one level.
void add_times_monomial(const rns::Arithmetic& arithmetic, Ciphertext& total, const Ciphertext& term,
                        std::size_t power);

}  // namespace hetool::exact
