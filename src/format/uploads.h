#pragma once

#include <cstdint>

#include "circuit/ciphers/simon.h"
#include "format/container.h"
#include "table/table.h"

/// Where the bits and the counters of an upload lie.
namespace hetool::format {

[[nodiscard]] const simon::Variant& cipher_of(const Header& header);
[[nodiscard]] std::size_t blocks_per_row(const Header& upload);

/// Some rows of the column at `index`, as they were uploaded.
[[nodiscard]] Column uploaded_bits(const ContainerReader& file, std::size_t index, std::uint64_t first_row,
                                   std::size_t rows);
/// The counters of one block of those rows.
[[nodiscard]] Column counters_of(const Header& upload, std::size_t block, std::uint64_t first_row,
                                 std::size_t rows);

}  // namespace hetool::format
