#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "ring/ring.h"

/// Which rings and reductions go together.
namespace hetool {
inline namespace params {

/// In the order of ring::Reduction.
constexpr std::array<std::string_view, 6> kReductionNames{"negacyclic", "tensor", "split",
                                                          "barrett",    "sparse", "montgomery"};
[[nodiscard]] constexpr std::string_view name_of(ring::Reduction reduction) {
  return kReductionNames.at(static_cast<std::size_t>(reduction));
}

/// The fastest that leaves plaintexts as they are.
[[nodiscard]] ring::Reduction usual_reduction(std::size_t index);
/// Whether it is a split ring or one of ring::rings_for, which have all their slots and their rotations.
[[nodiscard]] bool is_native(const ring::RingShape& shape, Word plain_modulus);

/// Why there is no such ring, or nothing if there is one.
[[nodiscard]] std::optional<std::string> problem_with_index(std::size_t index, ring::Reduction reduction);

/// The rings for a plaintext modulus, or with 0 for reals, for a message.
[[nodiscard]] std::string describe_rings(Word plain_modulus);

}  // namespace params
}  // namespace hetool
