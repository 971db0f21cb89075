#include "format/uploads.h"

namespace hetool::format {

const transcipher::Cipher& cipher_of(const Header& header) {
  return *transcipher::find_cipher(header.parameters.spec().keys.transcipher);
}

std::size_t blocks_per_row(const Header& upload) {
  return divide_rounding_up(upload.row_bits(), cipher_of(upload).block_bits);
}

std::size_t stored_row_bits(const Header& upload) {
  return cipher_of(upload).is_standard ? blocks_per_row(upload) * cipher_of(upload).block_bits
                                       : upload.row_bits();
}

std::size_t upload_chunk_bytes(const Header& upload, std::size_t rows) {
  return cipher_of(upload).is_standard ? stored_row_bits(upload) / 8 * rows
                                       : upload.row_bits() * divide_rounding_up(rows, 8);
}

Column uploaded_bits(const ContainerReader& file, std::size_t index, std::uint64_t first_row,
                     std::size_t rows) {
  const Header& header = file.header();
  Column column = std::move(blank_table({header.columns[index].spec}, rows).columns[0]);
  const std::size_t first_bit = first_bit_of(header, index);
  for (std::size_t done = 0; done < rows;) {
    const std::uint64_t chunk = (first_row + done) / kUploadChunkRows;
    std::vector<std::uint8_t> payload(file.layout().locate(chunk).payload_bytes);
    file.read_bytes(chunk, payload);
    const UploadPlaces places(
        header, std::min<std::uint64_t>(kUploadChunkRows, header.rows() - chunk * kUploadChunkRows));
    for (std::size_t row = (first_row + done) % kUploadChunkRows; row < kUploadChunkRows && done < rows;
         ++row, ++done)
      for (std::size_t bit = 0; bit < column.planes.size(); ++bit) {
        const std::size_t place = places.of(row, first_bit + bit);
        store_bits(column, done, bit, 1, payload[place / 8] >> place % 8);
      }
  }
  return column;
}

Column counters_of(const Header& upload, std::size_t block, std::uint64_t first_row, std::size_t rows) {
  const transcipher::Cipher& cipher = cipher_of(upload);
  Column counters =
      std::move(blank_table({{"counter", {ColumnType::Kind::hex, cipher.block_bits}}}, rows).columns[0]);
  const std::size_t stride = blocks_per_row(upload);
  for (std::size_t row = 0; row < rows; ++row)
    store_bits(counters, row, 0, cipher.block_bits,
               upload.counter.start + DoubleWord{first_row + row} * stride + block);
  return counters;
}

}  // namespace hetool::format
