#pragma once

#include "schemes/exact/context.h"

/// The time of the operations that all variants share, as in rlwe::cost.
namespace hetool::exact::cost {

[[nodiscard]] constexpr double real(std::size_t count) { return static_cast<double>(count); }

[[nodiscard]] double sum(const Context& context, std::size_t terms, std::size_t highest_level,
                         std::size_t level);
[[nodiscard]] double prepare_key(const Context& context, const KeySwitch& method);
[[nodiscard]] double multiply_plain(std::size_t limbs);
/// For each term of a sum of products after the first.
[[nodiscard]] double further_term(const ProductMethod& method);
[[nodiscard]] double hoist(const Context& context, const Hoisting& method);
/// The sum of `count` rotations of a value that has been hoisted.
[[nodiscard]] double rotate(const Context& context, const Hoisting& method, std::size_t count);
/// The same as terms of a product whose tensor has so many primes.
[[nodiscard]] double joined_rotations(const Context& context, const Hoisting& method, std::size_t count,
                                      std::size_t primes);
[[nodiscard]] double sum_slots(const Context& context, const KeySwitch& method);

/// Parts of those: the terms of a key switch, and a whole one that ends at `level`.
[[nodiscard]] double switch_terms(const Context& context, const KeySwitch& method);
[[nodiscard]] double switch_apart(const Context& context, const KeySwitch& method, std::size_t level);
/// The limbs of all the digits of a key switch.
[[nodiscard]] std::size_t digit_limbs(const Context& context, const KeySwitch& method);
[[nodiscard]] std::size_t switch_scratch_limbs(const Context& context, const KeySwitch& method);

}  // namespace hetool::exact::cost
