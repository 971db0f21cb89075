#include "runtime/upload.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <numeric>

#include "base/constant_time.h"
#include "base/parallel.h"
#include "circuit/ciphers/transcipher.h"
#include "circuit/clear.h"
#include "drivers/registry.h"
#include "format/uploads.h"
#include "runtime/memory_needs.h"
#include "search/chain.h"

namespace hetool::runtime {
namespace {

using KeyWords = SecretVector<Word>;
constexpr std::size_t kKeyWords = transcipher::kKeyBits / 64;

Column as_row(const KeyWords& key) {
  Column row =
      std::move(blank_table({{"key", {ColumnType::Kind::hex, transcipher::kKeyBits}}}, 1).columns[0]);
  for (std::size_t word = 0; word < kKeyWords; ++word) store_bits(row, 0, 64 * word, 64, key[word]);
  return row;
}

/// The inputs of the parameters come first, in their order, since that is what their noise was planned for.
std::vector<std::size_t> column_order(const std::vector<ColumnSpec>& columns,
                                      const std::vector<ColumnSpec>& inputs) {
  std::vector<std::size_t> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t column) {
    return std::ranges::find_if(inputs, [&](const ColumnSpec& input) {
      return names_match(input.name, columns[column].name) ||
             names_match(search::without_label(input.name), columns[column].name);
    });
  });
  return order;
}

/// Replaces the key's file with one that has counted the upload's blocks. Returns those that it had before.
Word claim_blocks(const format::ContainerReader& opened, const KeyWords& key, const Passphrase& passphrase,
                  const format::Header& upload) {
  const std::filesystem::path path = opened.name();
  const os::Descriptor lock = os::lock_folder(std::filesystem::canonical(path).parent_path());
  // Another upload may have counted since.
  format::Header header = format::ContainerReader(os::InputFile(path)).header();
  if (header.kind != format::FileKind::upload_key || header.key_id != upload.key_id ||
      header.protection.has_value() != opened.header().protection.has_value())
    throw Error(ExitCode::mismatch, path.string() + " was replaced while the table was read", "run it again");
  const transcipher::Cipher& cipher = format::cipher_of(header);
  const Word limit = Word{1} << cipher.limit_bits();
  const Word blocks = upload.rows() * format::blocks_per_row(upload);
  if (header.counter.blocks > limit || blocks > limit - header.counter.blocks)
    throw Error(
        ExitCode::bad_input,
        fmt::format("{}: this table takes {} blocks, and {} have been used; past 2^{} under one key, {} "
                    "comes near its birthday bound",
                    path.string(), blocks, header.counter.blocks, cipher.limit_bits(),
                    header.parameters.spec().keys.transcipher),
        cipher.block_bits == 64 ? "make new keys, or parameters with --transcipher simon128-128"
                                : "make new keys");
  const Word before = std::exchange(header.counter.blocks, header.counter.blocks + blocks);
  header.content_id = public_seed();
  // The nonce of GCM is fixed, so no salt may lock the key under a second header.
  if (header.protection) header.protection->salt = public_seed();
  try {
    os::OutputFile output(path, os::OutputFile::Access::owner_only);
    format::ContainerWriter(output, header).write_key(os::bytes_of(key.data(), key.size()), passphrase);
    output.commit();
    os::flush_folder(lock.name());
  } catch (const Error& error) {
    throw Error(error.code(), error.what(),
                "an upload key counts its blocks, so its folder has to be writable");
  }
  return before;
}

}  // namespace

void write_upload_key(const Parameters& parameters, const ring::Ring& ring, const rns::SmallPoly& secret,
                      const format::ContainerWriter& upload_key, const Passphrase& passphrase,
                      const format::ContainerWriter& eval_key) {
  KeyWords key(kKeyWords);
  fill_secret_random(key);
  upload_key.write_key(os::bytes_of(key.data(), key.size()), passphrase);

  const drivers::Scheme& scheme = drivers::scheme_of(parameters);
  const std::unique_ptr<rlwe::ZeroEncryptor> encryptor = scheme.secret_encryptor(ring, parameters, secret);
  const drivers::Encoder add_rows = scheme.encoder(ring, parameters);
  const Column row = as_row(key);
  parallel_for(transcipher::kKeyBits, [&](std::size_t bit) {
    rlwe::Ciphertext ciphertext = encryptor->encrypt_zero();
    add_rows(ciphertext, {&row, 1}, {}, bit, 0, {});
    eval_key.write_ciphertext(eval_key.layout().position({KeyPurpose::Kind::uploads}, bit), ciphertext);
  });
}

format::Header upload_table(const format::ContainerReader& key, const Passphrase& passphrase,
                            const csv::TableSpool& table, os::OutputFile& output,
                            const engine::Options& options) {
  format::Header header = key.header();
  header.kind = format::FileKind::upload;
  header.protection.reset();
  // Copies of a key cannot count together, so only chance keeps their uploads apart.
  std::memcpy(&header.counter.start, public_seed().data(), sizeof header.counter.start);
  header.content_id = public_seed();
  header.row_layout = {{table.rows()}, header.parameters.slots()};
  header.rows_skipped = table.rows_skipped();
  const std::vector<std::size_t> order = column_order(table.columns(), header.parameters.schema().columns);
  for (const std::size_t column : order) {
    const ColumnSpec& spec = table.columns()[column];
    header.columns.push_back(
        {.spec = spec, .parts = 0, .encoding = header.parameters.encoding_for(spec, true)});
  }

  // A refusal should use up no blocks.
  const os::MemoryFit memory("encrypt", upload_memory(header, key.header().protection));
  output.reserve(format::container_bytes(header));
  KeyWords key_words(kKeyWords);
  key.read_key(os::bytes_of(key_words.data(), key_words.size()));
  mark_secret(key_words);
  header.counter.blocks = claim_blocks(key, key_words, passphrase, header);
  const Column key_row = as_row(key_words);
  const Circuit key_stream = format::cipher_of(header).key_stream();
  const std::size_t block_bits = format::cipher_of(header).block_bits;

  const format::ContainerWriter writer(output, header);
  engine::for_each_chunk(writer.layout().chunks(), options.progress, [&](std::uint64_t chunk) {
    const std::uint64_t first_row = chunk * format::kUploadChunkRows;
    const std::size_t rows = std::min<std::uint64_t>(format::kUploadChunkRows, header.rows() - first_row);
    std::vector<std::uint8_t> payload(format::upload_chunk_bytes(header, rows));
    const format::UploadPlaces places(header, rows);
    Table stream;
    std::size_t at = 0;
    const auto add_plane = [&](const BitPlane& plane) {
      if (at % block_bits == 0) {
        const Column counters = format::counters_of(header, at / block_bits, first_row, rows);
        stream = evaluate_clear(key_stream, {{&counters, rows}, {&key_row, 1}}, rows);
      }
      const BitPlane& mask = stream.columns[0].planes[at % block_bits];
      for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t place = places.of(row, at);
        payload[place / 8] |=
            static_cast<std::uint8_t>(((plane[row / 64] ^ mask[row / 64]) >> row % 64 & 1) << place % 8);
      }
      ++at;
    };
    for (const std::size_t column : order)
      for (const BitPlane& plane : table.read(chunk, column, std::nullopt).planes) add_plane(plane);
    while (at < format::stored_row_bits(header)) add_plane(BitPlane(plane_words(rows)));
    writer.write_bytes(chunk, payload);
  });
  return header;
}

}  // namespace hetool::runtime
