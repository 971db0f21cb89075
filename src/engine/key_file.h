#pragma once

#include <span>

#include "format/container.h"
#include "rlwe/key_switching.h"

/// Between the chunks of eval.key and the keys in it.
namespace hetool::engine {

/// The first `rows` rows of a key.
[[nodiscard]] rlwe::SwitchingKey read_key(const format::ContainerReader& file, const KeyPurpose& purpose,
                                          std::size_t rows);
[[nodiscard]] rlwe::EvaluationKey read_product_key(const format::ContainerReader& file);

void write_key(const format::ContainerWriter& file, const KeyPurpose& purpose,
               std::span<const rlwe::Ciphertext> rows);

}  // namespace hetool::engine
