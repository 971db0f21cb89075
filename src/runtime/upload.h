#pragma once

#include "csv/table_spool.h"
#include "engine/options.h"
#include "format/container.h"

/// The owner's side of transciphering: upload.key, and tables that are encrypted with it.
namespace hetool::runtime {

/// Draws the cipher's key, and writes it to its own file and, encrypted bit by bit, to the evaluation key.
void write_upload_key(const Parameters& parameters, const ring::Ring& ring, const rns::SmallPoly& secret,
                      const format::ContainerWriter& upload_key, const Passphrase& passphrase,
                      const format::ContainerWriter& eval_key);

/// Encrypts a table in counter mode, and returns the header. Its blocks have format::kUploadChunkRows rows.
/// First it counts the blocks off in the file of the key, which is unlocked already and is locked again with
/// the passphrase.
format::Header upload_table(const format::ContainerReader& key, const Passphrase& passphrase,
                            const csv::TableSpool& table, os::OutputFile& output,
                            const engine::Options& options);

}  // namespace hetool::runtime
