#pragma once

#include "schemes/exact/evaluator.h"
#include "schemes/exact/product_rules.h"

/// The scheme of Brakerski, Gentry and Vaikuntanathan (2012).
///
/// Its ciphertexts are kept divided by t modulo Q. That gives them the phase of FV, with t Q v as the
/// plaintext and noise of the usual form, and makes modulus switching a plain rescaling. A product switches
/// both operands to a modulus Q' at which their noise is about that of the rounding, and multiplies them
/// there. Q' is a prefix of the chain and a few primes chosen for the occasion, so it moves by bits and not
/// by limbs.
namespace hetool::exact::bgv {

[[nodiscard]] const exact::ProductRules& rules();
[[nodiscard]] std::unique_ptr<exact::Evaluator> make_evaluator(const exact::Resources& resources);

/// What the product modulo Q' is multiplied by, so that it holds the product of the plaintexts:
/// t times the least residue of -1 / Q' modulo t.
[[nodiscard]] mpz_class product_factor(const rns::Basis& basis, Word plain_modulus);

}  // namespace hetool::exact::bgv
