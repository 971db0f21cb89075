#pragma once

#include "format/container.h"
#include "rlwe/key_switching.h"

/// Between the chunks of eval.key and the keys in it.
namespace hetool::runtime {

/// The parameters can multiply.
[[nodiscard]] rlwe::EvaluationKey read_product_key(const io::ContainerReader& file);
/// That of the setting's rotation at this position.
/// Its first `rows` rows.
[[nodiscard]] rlwe::SwitchingKey read_rotation_key(const io::ContainerReader& file, std::size_t rotation,
                                                   std::size_t rows);
/// A damaged file is refused even where the damage is in a key that is not needed. The bits of an
/// upload key are left to `verify_unread_chunks`.
void verify_unused_keys(const io::ContainerReader& file, bool multiplies, std::size_t rotation_rows);

void write_product_key(const io::ContainerWriter& file, const rlwe::EvaluationKey& key);
void write_rotation_key(const io::ContainerWriter& file, std::size_t rotation, const rlwe::SwitchingKey& key);

}  // namespace hetool::runtime
