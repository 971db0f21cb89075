#pragma once

#include "rns/expansion.h"

/// The time of what all schemes do, in transforms of one limb. The weights are the same for every machine,
/// since they steer the plan, and the plan decides the output's bytes.
namespace hetool::rlwe::cost {

/// Streaming one limb through memory; one entry of a conversion's matrix; one limb into or out of it.
constexpr double kPass = 0.15;
constexpr double kMatrixEntry = 0.022;
constexpr double kConversionLimb = 0.13;

constexpr double operand_product(std::size_t primes) { return kPass * static_cast<double>(primes); }

constexpr double conversion(std::size_t sources, std::size_t targets) {
  return kMatrixEntry * static_cast<double>(sources * targets) +
         kConversionLimb * static_cast<double>(sources + targets);
}

/// Extending one digit of a key switch to the key's primes, transforming it, and multiplying it by the key.
constexpr double digit(std::size_t primes, std::size_t key_primes) {
  return conversion(primes, key_primes - primes) + static_cast<double>(key_primes) +
         2 * operand_product(key_primes);
}

/// The memory of such digits, which have `level` primes in all.
constexpr std::size_t digit_scratch_limbs(std::size_t digits, std::size_t level, std::size_t key_primes) {
  return level >= digits * rns::Expansion::kManySources ? digits * key_primes : level + digits;
}

constexpr double prepare_key(std::size_t rows, std::size_t digits, std::size_t key_primes) {
  return 2 * static_cast<double>(key_primes) *
         (kPass * static_cast<double>(rows) + (1 + 2 * kPass) * static_cast<double>(digits));
}

}  // namespace hetool::rlwe::cost
