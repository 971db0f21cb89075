#pragma once

#include <filesystem>

#include "csv/table_spool.h"
#include "runtime/common.h"
#include "schemes/exact/cipher.h"

/// The owner's side of transciphering: upload.key, and tables that are encrypted with it.
namespace hetool::runtime {

/// Draws the cipher's key, and writes it to its own file and, encrypted bit by bit, to the evaluation key.
void write_upload_key(const Parameters& parameters, const exact::Cipher& cipher, const rns::SmallPoly& secret,
                      const io::ContainerWriter& upload_key, const Passphrase& passphrase,
                      const io::ContainerWriter& eval_key);

/// The counters of one block of some of an upload's rows.
[[nodiscard]] Column counters_of(const io::Header& upload, std::size_t block, std::uint64_t first_row,
                                 std::size_t rows);

/// Encrypts a table in counter mode, and returns the header. Its blocks have io::kUploadChunkRows rows. First
/// it counts the blocks off in the file of the key, which is unlocked already and is locked again with the
/// passphrase.
io::Header upload_table(const io::ContainerReader& key, const Passphrase& passphrase, const TableSpool& table,
                        io::OutputFile& output, const Options& options);

}  // namespace hetool::runtime
