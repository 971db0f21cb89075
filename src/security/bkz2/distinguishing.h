#pragma once

#include "security/problem.h"

/// The distinguishing attack as Lepoint and Naehrig (2014, section 3.3) cost it: an attacker with 2^bits
/// nodes must get an advantage of at most 2^-bits. The secret's distribution plays no part. Sigma enters as
/// given, although the formula for the advantage takes a Gaussian's width.
namespace hetool::security::bkz2 {

/// No estimate is higher. Only errors that all but fill the modulus come near it.
constexpr double kMaxBits = 1 << 20;

/// The largest log2 q, by the paper's equation 2. It is negative where no modulus will do.
[[nodiscard]] double log2_modulus_bound(std::size_t dimension, double sigma, double bits);

/// The same, with the root Hermite factor that Lindner and Peikert (2011) expect in 2^bits seconds.
[[nodiscard]] double lindner_peikert_log2_modulus_bound(std::size_t dimension, double sigma, double bits);

/// Its bits are the most, in tenths, at which the problem's modulus is within the bound.
[[nodiscard]] Attack distinguishing_attack(const Problem& problem);

}  // namespace hetool::security::bkz2
