#pragma once

#include "schemes/exact/evaluator.h"
#include "schemes/exact/product_rules.h"

/// FV in the hybrid position-residues form (Bajard, Eynard, Martins, Sousa and Zucca 2020): Q = p^d, and each
/// of the d digits has residues modulo the primes of p. Dividing by Q drops digits, and the top digit is
/// enough to decrypt.
namespace hetool::exact::hpr {

[[nodiscard]] const exact::ProductRules& rules();
[[nodiscard]] std::unique_ptr<exact::Cipher> make_cipher(const ring::Ring& ring,
                                                         const exact::Context& context);
[[nodiscard]] std::unique_ptr<exact::Evaluator> make_evaluator(const exact::Resources& resources);

}  // namespace hetool::exact::hpr
