#pragma once

#include "format/container.h"
#include "rlwe/key_switching.h"

/// From the chunks of eval.key to the keys in it.
namespace hetool::engine {

/// The first `rows` rows of a key.
[[nodiscard]] rlwe::SwitchingKey read_key(const format::ContainerReader& file, const KeyPurpose& purpose,
                                          std::size_t rows);
[[nodiscard]] rlwe::EvaluationKey read_product_key(const format::ContainerReader& file);

}  // namespace hetool::engine
