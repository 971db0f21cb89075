#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "params/spec.h"
#include "schemes/exact/variant.h"

/// Which variants, rings and reductions go together.
namespace hetool::exact {

constexpr std::size_t kMaxRotationRadix = 16;

/// With no multiplier, FV takes its usual one.
[[nodiscard]] Variant variant_of(std::string_view scheme, std::string_view multiplier);
[[nodiscard]] inline Variant variant_of(const CryptoParameters& crypto) {
  return variant_of(crypto.scheme, crypto.multiplier);
}
void set_variant(CryptoParameters& crypto, Variant variant);

/// The primes of keys are 1 modulo this.
[[nodiscard]] Word key_prime_step(Variant variant, const ring::RingShape& shape);

/// Each says why it cannot work, or nothing if it can.
[[nodiscard]] std::optional<std::string> problem_with_method(Variant variant, ring::Reduction reduction,
                                                             std::size_t word_bits);
[[nodiscard]] std::optional<std::string> problem_with_aggregates(Variant variant,
                                                                 const ring::RingShape& shape,
                                                                 Word plain_modulus);

}  // namespace hetool::exact
