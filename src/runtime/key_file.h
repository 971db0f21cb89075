#pragma once

#include "io/container.h"
#include "schemes/bfv/encryption.h"

/// Between the chunks of eval.key and the keys in it.
namespace hetool::runtime {

/// The parameters can multiply.
[[nodiscard]] bfv::EvaluationKey read_product_key(const io::ContainerReader& file);
/// That of the setting's rotation at this position.
[[nodiscard]] rlwe::SwitchingKey read_rotation_key(const io::ContainerReader& file, std::size_t rotation);
/// A damaged file is refused even where the damage is in a key that is not needed.
void verify_unused_keys(const io::ContainerReader& file, bool multiplies, bool rotates);

void write_product_key(const io::ContainerWriter& file, const bfv::EvaluationKey& key);
void write_rotation_key(const io::ContainerWriter& file, std::size_t rotation, const rlwe::SwitchingKey& key);

}  // namespace hetool::runtime
