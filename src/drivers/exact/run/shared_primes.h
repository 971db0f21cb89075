#pragma once

#include "format/container.h"
#include "rns/arithmetic.h"

/// A ciphertext modulo the product T of the plaintext primes, times T / t, is one modulo any of them, t. So a
/// table stores each wire once, at the cost of that factor in noise.
namespace hetool::exact {

[[nodiscard]] inline mpz_class other_primes(const Parameters& parameters, std::size_t plain_prime) {
  return parameters.plaintexts().capacity / parameters.crypto().plain_moduli[plain_prime];
}

/// Takes a ciphertext of a table to one of the primes, if it is not yet for that alone.
[[nodiscard]] inline rlwe::Ciphertext for_prime(rlwe::Ciphertext stored, const format::Header& table,
                                                std::size_t plain_prime, const rns::Arithmetic& arithmetic) {
  if (table.primes.are_shared)
    for (rns::Poly& part : stored.parts) arithmetic.scale(part, other_primes(table.parameters, plain_prime));
  return stored;
}

}  // namespace hetool::exact
