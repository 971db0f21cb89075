#pragma once

#include <cstdint>

#include "circuit/ciphers/transcipher.h"
#include "format/container.h"
#include "table/table.h"

/// Where the bits and the counters of an upload lie.
namespace hetool::format {

[[nodiscard]] const transcipher::Cipher& cipher_of(const Header& header);
[[nodiscard]] std::size_t blocks_per_row(const Header& upload);

/// The bits that a chunk stores for each row, and its size if it has so many rows.
[[nodiscard]] std::size_t stored_row_bits(const Header& upload);
[[nodiscard]] std::size_t upload_chunk_bytes(const Header& upload, std::size_t rows);

/// Where such a chunk has each bit of each row.
class UploadPlaces {
 public:
  UploadPlaces(const Header& upload, std::size_t rows)
      : is_standard_(cipher_of(upload).is_standard),
        row_bits_(stored_row_bits(upload)),
        plane_bits_(8 * divide_rounding_up(rows, 8)) {}

  /// The position of its byte times 8, plus its position in that. A block of AES has its highest byte first.
  [[nodiscard]] std::size_t of(std::size_t row, std::size_t bit) const {
    return is_standard_ ? row * row_bits_ + (bit ^ 120) : bit * plane_bits_ + row;
  }

 private:
  bool is_standard_;
  std::size_t row_bits_;
  std::size_t plane_bits_;
};

/// Some rows of the column at `index`, as they were uploaded.
[[nodiscard]] Column uploaded_bits(const ContainerReader& file, std::size_t index, std::uint64_t first_row,
                                   std::size_t rows);
/// The counters of one block of those rows.
[[nodiscard]] Column counters_of(const Header& upload, std::size_t block, std::uint64_t first_row,
                                 std::size_t rows);

}  // namespace hetool::format
