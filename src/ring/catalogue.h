#pragma once

#include <memory>

#include "ring/ring.h"
#include "ring/slots.h"

/// The rings that the engine has, and which plaintexts each one packs.
namespace hetool::ring {

/// The rings with slots modulo a prime, by rising dimension: Fermat rings for 2, powers of two for the rest,
/// and for 0, which stands for reals.
[[nodiscard]] const std::vector<RingShape>& rings_for(Word plain_modulus);
/// Null if it is not among those.
[[nodiscard]] const RingShape* find_ring(std::size_t index, Word plain_modulus);

[[nodiscard]] std::size_t slot_count(const RingShape& shape, Word plain_modulus);

[[nodiscard]] std::unique_ptr<Ring> make_ring(const RingShape& shape, const kernels::Backend& backend);
[[nodiscard]] std::unique_ptr<Slots> make_slots(const RingShape& shape, Word plain_modulus,
                                                const kernels::Backend& backend);

}  // namespace hetool::ring
