#pragma once

#include <set>

#include "drivers/exact/schedule/dataflow.h"

namespace hetool::exact {

/// The same dataflow with a node for each word of `bits` bits, and for its rotations. With `keys`, any other
/// rotation is made of several of those. Nothing if the circuit does not treat all bits of a word alike, or
/// if the keys cannot make a rotation that it needs.
[[nodiscard]] std::optional<std::vector<Node>> pack_words(const std::vector<Node>& nodes, std::size_t bits,
                                                          const std::optional<std::set<std::size_t>>& keys);

/// The keys that such a dataflow needs.
[[nodiscard]] std::set<std::size_t> rotations_of(const std::vector<Node>& nodes);

}  // namespace hetool::exact
