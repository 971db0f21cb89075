#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ring/ring.h"
#include "ring/slots.h"

/// The rings that the engine has, and which plaintexts each one packs.
namespace hetool::ring {

/// The rings with slots modulo a prime, by rising dimension: Fermat rings for 2, powers of two for the rest,
/// and for 0, which stands for reals.
[[nodiscard]] const std::vector<RingShape>& rings_for(Word plain_modulus);
/// Null if it is not among those.
[[nodiscard]] const RingShape* find_ring(std::size_t index, Word plain_modulus);

/// The further rings for 2, by rising dimension.
[[nodiscard]] const std::vector<RingShape>& split_rings();

/// Why there is no ring of this index with this reduction, or nothing if there is one.
[[nodiscard]] std::optional<std::string> problem_with_ring(std::size_t index, Reduction reduction);
/// The shape of a ring that has no such problem.
[[nodiscard]] RingShape shape_of(std::size_t index, Reduction reduction);
/// No embedding of 1 / M is larger. See Ring::montgomery.
[[nodiscard]] double montgomery_gain(const RingShape& shape);

/// Every ring has a slot for every modulus from 2 up: the constants, if nothing better.
[[nodiscard]] std::size_t slot_count(const RingShape& shape, Word plain_modulus);

[[nodiscard]] std::unique_ptr<Ring> make_ring(const RingShape& shape, const kernels::Backend& backend);
[[nodiscard]] std::unique_ptr<Slots> make_slots(const RingShape& shape, Word plain_modulus,
                                                const kernels::Backend& backend);
/// Its plaintexts are M times those of `make_slots`, so that products in Ring::montgomery act slot by slot.
/// M is a unit over the integers, so any modulus will do.
[[nodiscard]] std::unique_ptr<Slots> make_montgomery_slots(const RingShape& shape, Word plain_modulus,
                                                           const kernels::Backend& backend);

}  // namespace hetool::ring
