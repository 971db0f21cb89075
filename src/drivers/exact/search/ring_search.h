#pragma once

#include "drivers/exact/search/modulus_search.h"

namespace hetool::plan {

/// The largest log2 of the keys' modulus at which a ring has the security that is asked for. Under the modern
/// model it also keeps within the published guidelines.
[[nodiscard]] double secure_log2_modulus(const Request& request, std::size_t dimension);

/// The trials of one ring, for each choice of plaintext moduli. `limit_bits` is from `secure_log2_modulus`.
[[nodiscard]] std::vector<Trial> search_ring(const Workload& workload, const ring::RingShape& shape,
                                             double limit_bits, Effort effort);

}  // namespace hetool::plan
