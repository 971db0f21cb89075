#pragma once

#include <optional>

#include "rns/basis.h"

namespace hetool::rns {

[[nodiscard]] bool is_prime(Word candidate);

/// The smallest prime from `limit` on that is 1 modulo `step` and not too wide for the kernels. It may be too
/// narrow for them, as a plaintext modulus may.
[[nodiscard]] std::optional<Word> least_prime_from(Word limit, Word step);

/// The largest prime below `limit` that is 1 modulo `step`, suits the kernels and is not in `taken`. Only
/// kernels::wide_backend takes more than the usual `most_bits`.
[[nodiscard]] std::optional<Modulus> prime_below(Word limit, Word step, const Basis& taken,
                                                 int most_bits = kernels::kMaxPrimeBits);

/// The smallest such prime that is at least `limit`.
[[nodiscard]] std::optional<Modulus> prime_from(Word limit, Word step, const Basis& taken);

/// The `count` largest such primes that the kernels take, in falling order.
[[nodiscard]] Basis largest_primes(std::size_t count, Word step, const Basis& taken = {},
                                   int most_bits = kernels::kMaxPrimeBits);

/// An approximate basis (Cheon, Han, Kim, Kim and Song 2018): the primes that are 1 modulo `step`, nearest to
/// `target` first. There are at most `count`, all within `reach` of it and of at most `most_bits`.
[[nodiscard]] std::vector<Word> primes_near(Word target, Word step, std::size_t count, Word reach,
                                            int most_bits = kernels::kMaxPrimeBits);

/// An element of exactly this order, which must divide the modulus less one.
[[nodiscard]] Word root_of_unity(const Modulus& modulus, Word order);

[[nodiscard]] std::vector<Word> prime_factors(Word number);

}  // namespace hetool::rns
