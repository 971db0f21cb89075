#include "drivers/exact/run/uploads.h"

#include <algorithm>

#include "circuit/ciphers/transcipher.h"
#include "runtime/upload.h"

namespace hetool::runtime {
namespace {

std::size_t first_bit_of(const io::Header& upload, std::size_t column) {
  std::size_t bits = 0;
  for (const io::StoredColumn& earlier : std::span(upload.columns).first(column))
    bits += earlier.spec.type.bits;
  return bits;
}

/// Some of an upload's rows, as they were uploaded.
Column read_column(const io::ContainerReader& file, std::size_t index, const io::RowLayout::Batch& batch) {
  const io::Header& header = file.header();
  Column column = std::move(blank_table({header.columns[index].spec}, batch.rows).columns[0]);
  const std::size_t first_bit = first_bit_of(header, index);
  for (std::size_t done = 0; done < batch.rows;) {
    const std::uint64_t chunk = (batch.first_row + done) / io::kUploadChunkRows;
    std::vector<std::uint8_t> payload(file.layout().locate(chunk).payload_bytes);
    file.read_bytes(chunk, payload);
    const std::size_t plane_bytes = payload.size() / header.row_bits();
    for (std::size_t row = (batch.first_row + done) % io::kUploadChunkRows;
         row < io::kUploadChunkRows && done < batch.rows; ++row, ++done)
      for (std::size_t bit = 0; bit < column.planes.size(); ++bit)
        store_bits(column, done, bit, 1, payload[(first_bit + bit) * plane_bytes + row / 8] >> row % 8);
  }
  return column;
}

}  // namespace

void strip_uploads(Wiring& wiring, const io::ContainerReader& key) {
  std::vector<const io::ContainerReader*> files;
  std::vector<std::optional<transcipher::Placement>> placements(wiring.encrypted.size());
  for (std::size_t port = 0; port < placements.size(); ++port) {
    const auto [file, column] = wiring.encrypted[port];
    if (file == nullptr || file->header().kind != io::FileKind::upload) continue;
    if (std::ranges::count(files, file) == 0) files.push_back(file);
    placements[port] = {static_cast<std::size_t>(std::ranges::find(files, file) - files.begin()),
                        first_bit_of(file->header(), column)};
    wiring.uploads.push_back({file, port, column});
    wiring.encrypted[port] = {};
  }
  if (files.empty()) return;

  const Parameters& parameters = key.header().parameters;
  transcipher::Stripping stripping = transcipher::strip_first(
      wiring.circuit, *transcipher::find_cipher(parameters.spec().transcipher), placements);
  wiring.circuit = std::move(stripping.circuit);
  wiring.encrypted.push_back({&key, io::kUploadKeyColumn});
  wiring.estimates.emplace_back(exact::NoiseModel(parameters.setting()).fresh_from_secret_key());
  std::size_t port = wiring.encrypted.size();
  for (const transcipher::Block& block : stripping.blocks)
    wiring.uploads.push_back({files[block.upload], port++, block.index, true});
  wiring.clear.resize(port);
  wiring.encrypted.resize(port);
  wiring.estimates.resize(port);
}

std::vector<Column> read_uploads(const Wiring& wiring, const io::RowLayout::Batch& batch,
                                 std::vector<ClearInput>& clear) {
  std::vector<Column> columns;
  columns.reserve(wiring.uploads.size());
  for (const auto& [file, port, index, is_counter] : wiring.uploads) {
    const bool repeats = file->header().rows() == 1;
    const io::RowLayout::Batch own = repeats ? io::RowLayout::Batch{0, 1} : batch;
    columns.push_back(is_counter ? counters_of(file->header(), index, own.first_row, own.rows)
                                 : read_column(*file, index, own));
    clear[port] = {&columns.back(), own.rows, 0, repeats, wiring.public_padding == Padding::first_row};
  }
  return columns;
}

}  // namespace hetool::runtime
