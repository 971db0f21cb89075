#pragma once

#include "search/request.h"
#include "search/trial.h"

namespace hetool::exact {

/// The request's preset for integers, with the scheme, the methods and the circuits that it asks for. Its
/// modulus keeps its size, so the budget may be negative. With no circuits, it gets the depth that its bound
/// allows.
[[nodiscard]] search::Choice adopt_preset(search::Request request);

/// How many of `primes` make a digit under HPR: the divisor with which a product costs least by Table I of
/// Bajard, Eynard, Martins, Sousa and Zucca (2020).
[[nodiscard]] std::size_t digit_primes_for(std::size_t primes, std::size_t dimension);

}  // namespace hetool::exact
