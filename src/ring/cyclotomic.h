#pragma once

#include <optional>

#include "base/word.h"

/// The shape of any cyclotomic ring, whether or not the engine can compute in it. Indices are below 2^32.
namespace hetool::ring {

/// The dimension of the ring of this index.
[[nodiscard]] Word totient(Word index);

/// The number of distinct factors of the cyclotomic polynomial modulo the prime, and so modulo its powers.
[[nodiscard]] Word count_factors(Word index, Word prime);

/// The prime of which the number is a power, if it is one.
[[nodiscard]] std::optional<Word> prime_base(Word number);

}  // namespace hetool::ring
