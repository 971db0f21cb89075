#pragma once

#include <optional>
#include <string>

#include "ring/ring.h"
#include "schemes/exact/variant.h"

/// Which rings, reductions and schemes go together.
namespace hetool {

constexpr std::size_t kMinWordBits = 8;
constexpr std::size_t kMaxWordBits = 512;

/// In the order of ring::Reduction.
constexpr std::array<std::string_view, 5> kReductionNames{"negacyclic", "tensor", "barrett", "sparse",
                                                          "montgomery"};
[[nodiscard]] constexpr std::string_view name_of(ring::Reduction reduction) {
  return kReductionNames.at(static_cast<std::size_t>(reduction));
}

/// The fastest that leaves plaintexts as they are.
[[nodiscard]] ring::Reduction usual_reduction(std::size_t index);
/// Whether it is one of ring::rings_for, which have all their slots and their rotations.
[[nodiscard]] bool is_native(const ring::RingShape& shape, Word plain_modulus);
/// The primes of keys are 1 modulo this.
[[nodiscard]] Word key_prime_step(exact::Variant variant, const ring::RingShape& shape);

/// Each says why it cannot work, or nothing if it can.
[[nodiscard]] std::optional<std::string> problem_with_index(std::size_t index, ring::Reduction reduction);
[[nodiscard]] std::optional<std::string> problem_with_method(exact::Variant variant,
                                                             ring::Reduction reduction,
                                                             std::size_t word_bits);
[[nodiscard]] std::optional<std::string> problem_with_aggregates(exact::Variant variant,
                                                                 const ring::RingShape& shape,
                                                                 Word plain_modulus);

}  // namespace hetool
