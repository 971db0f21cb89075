#pragma once

#include <optional>
#include <vector>

#include "rns/basis.h"

/// Which primes to use. All are 1 modulo `step`, and none is in `taken`.
namespace hetool::search {

constexpr double kFullBits = kernels::kMaxPrimeBits;

/// At least `bits` in the fewest primes. A limb costs the same whatever its size, so they are full but for
/// the top ones, which are dropped first.
[[nodiscard]] rns::Basis chain_of(double bits, Word step, const rns::Basis& taken);

/// As many primes, but all of one size.
[[nodiscard]] rns::Basis even_chain_of(double bits, Word step, const rns::Basis& taken);

/// `count` primes, as large as `most_bits` in all permits. Nothing if they do not fit.
[[nodiscard]] std::optional<rns::Basis> special_primes(std::size_t count, double most_bits, Word step,
                                                       const rns::Basis& taken);

/// log2 of the smallest prime that a ciphertext or a key may have.
[[nodiscard]] double least_prime_bits(Word step, const rns::Basis& taken = {});

/// Sets of plaintext moduli whose product is at least 2^bits. Each prime repeats all the work, but smaller
/// ones add less noise, so the fewest need not be the fastest.
[[nodiscard]] std::vector<std::vector<Word>> plain_primes_for(std::size_t bits, Word step);

}  // namespace hetool::search
