#pragma once

#include "rns/basis.h"

/// Constants from the Chinese remainder theorem.
namespace hetool::rns {

/// 1 / value modulo the product of the basis, which may be empty.
[[nodiscard]] mpz_class inverse(const mpz_class& value, const Basis& basis);

/// The number that is, modulo each prime, the inverse of the product of the others.
[[nodiscard]] mpz_class inverse_cofactors(const Basis& basis);

}  // namespace hetool::rns
