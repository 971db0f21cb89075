#pragma once

#include "format/header.h"
#include "os/memory_fit.h"
#include "schedule/forecast.h"

/// The memory of each job. The figures count the polynomials that its code holds at once, and
/// tests/cli/resources.sh compares them with measured peaks.
namespace hetool::runtime {

[[nodiscard]] MemoryNeed keygen_memory(const Parameters& parameters, bool is_protected);
/// Each takes the header of the encrypted table.
[[nodiscard]] MemoryNeed encrypt_memory(const io::Header& table);
[[nodiscard]] MemoryNeed upload_memory(const io::Header& upload,
                                       const std::optional<KeyDerivation>& protection);
[[nodiscard]] MemoryNeed decrypt_memory(const io::Header& table);
[[nodiscard]] MemoryNeed merge_memory(const io::Header& table);
/// `public_bytes` are those of the values in the clear for one batch.
[[nodiscard]] MemoryNeed eval_memory(const plan::Forecast& forecast, const Parameters& parameters,
                                     std::uint64_t public_bytes);

/// Of a table in the clear.
[[nodiscard]] std::uint64_t table_bytes(const std::vector<ColumnSpec>& columns, std::uint64_t rows);

}  // namespace hetool::runtime
