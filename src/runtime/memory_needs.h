#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "format/header.h"
#include "os/memory_fit.h"
#include "schedule/forecast.h"

/// The memory of each job. The figures count the polynomials that its code holds at once, and
/// tests/cli/resources.sh compares them with measured peaks.
namespace hetool::runtime {

[[nodiscard]] os::MemoryNeed keygen_memory(const Parameters& parameters, bool is_protected);
/// For any step that makes a joint key.
[[nodiscard]] os::MemoryNeed ceremony_memory(const Parameters& parameters, bool is_protected);
[[nodiscard]] os::MemoryNeed part_memory(const format::Header& result, std::size_t pieces);
/// Each takes the header of the encrypted table.
[[nodiscard]] os::MemoryNeed encrypt_memory(const format::Header& table);
[[nodiscard]] os::MemoryNeed upload_memory(const format::Header& upload,
                                           const std::optional<KeyDerivation>& protection);
[[nodiscard]] os::MemoryNeed decrypt_memory(const format::Header& table, std::uint64_t held_rows,
                                            std::size_t further_polynomials = 0);
[[nodiscard]] os::MemoryNeed merge_memory(const format::Header& table);
/// To unfold tables or to move their rows, with so many of the keys for that.
[[nodiscard]] os::MemoryNeed moving_memory(const Parameters& parameters, std::size_t keys);
/// `public_bytes` are those of the values in the clear for one batch.
[[nodiscard]] os::MemoryNeed eval_memory(const schedule::Forecast& forecast, const Parameters& parameters,
                                         std::uint64_t public_bytes);

/// The memory of a table in the clear.
[[nodiscard]] std::uint64_t table_bytes(const std::vector<ColumnSpec>& columns, std::uint64_t rows);

}  // namespace hetool::runtime
