#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/options.h"
#include "format/container.h"

namespace hetool::runtime {

/// Refuses a file that is none of `kinds`. `role` says where it was given, as in "decrypt --key".
void require_kind(const format::ContainerReader& file, const std::vector<format::FileKind>& kinds,
                  std::string_view role);

/// Refuses a table that does not hold ciphertexts of this key's set, or that is marked as unchecked unless
/// `options` say so.
void require_usable(const format::ContainerReader& table, const format::ContainerReader& key,
                    const engine::Options& options);

/// The least that any column's bound leaves.
[[nodiscard]] double predicted_budget_bits(const format::ContainerReader& table);
/// Refuses a table whose rightness shows only when it is decrypted, as an input of anything else.
void require_unguarded(const format::ContainerReader& table);

/// Why the key's parameters are weak, or nothing.
[[nodiscard]] std::optional<std::string> weakness_of(const format::ContainerReader& key);

}  // namespace hetool::runtime
