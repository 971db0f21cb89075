#pragma once

#include <vector>

#include "bench/timing.h"
#include "params/parameters.h"
#include "schemes/exact/variant.h"

namespace hetool::bench {

/// Parameters of these sizes for timing only: they may be weak.
[[nodiscard]] Parameters integer_parameters(exact::Variant variant, std::size_t dimension, std::size_t primes,
                                            std::size_t special_primes);

/// Each operation on fresh ciphertexts. Masks and prepared keys are made beforehand, since an evaluation
/// shares them among its products.
[[nodiscard]] std::vector<Timing> time_integers(const Parameters& parameters,
                                                const kernels::Backend& backend);

/// Squares a fresh ciphertext for as long as it decrypts, whatever its bound says. There is an entry for each
/// depth that does, from 0 on, with the measured and the predicted budget.
[[nodiscard]] std::vector<Timing> time_squarings(const Parameters& parameters,
                                                 const kernels::Backend& backend);

}  // namespace hetool::bench
