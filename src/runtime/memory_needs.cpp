#include "runtime/memory_needs.h"

#include <algorithm>

#include "format/chunk_layout.h"
#include "format/uploads.h"
#include "table/table.h"

namespace hetool::runtime {
namespace {

/// The tables that put values into slots, for each plaintext modulus.
constexpr std::size_t kSlotTableLimbs = 4;
/// What the executor and the walker keep for each step.
constexpr std::size_t kStepBytes = 256;

/// Sizes in the ring of some parameters.
struct Scale {
  explicit Scale(const Parameters& parameters)
      : limb(parameters.shape().length() * sizeof(Word)),
        operand_limb(schedule::operand_growth(parameters.shape()) * limb),
        tables(schedule::table_limbs(parameters.shape()) * limb),
        loose(parameters.facts().loose_limbs * operand_limb),
        slot_tables(parameters.plain_primes() * ((kSlotTableLimbs - 1) * operand_limb + tables)) {}

  std::uint64_t limb;
  std::uint64_t operand_limb;
  /// Those of one prime.
  std::uint64_t tables;
  std::uint64_t loose;
  std::uint64_t slot_tables;
};

os::MemoryNeed shared_and_own(std::uint64_t shared, std::uint64_t each_thread) {
  return {shared + each_thread, each_thread};
}

/// The most that any of its ciphertexts has.
struct Widest {
  explicit Widest(const format::Header& table) {
    for (const StoredColumn& column : table.columns) {
      primes = std::max(primes, column.limbs.size());
      limbs = std::max(limbs, column.limbs.size() * column.parts);
    }
  }

  std::size_t primes = 0;
  std::size_t limbs = 0;
};

}  // namespace

os::MemoryNeed keygen_memory(const Parameters& parameters, bool is_protected) {
  const Scale scale(parameters);
  const KeyLayout& keys = parameters.keys();
  const std::size_t primes = keys.basis.size();
  const std::size_t product_key = (keys.product_rows.size() + 1) * keys.parts * primes;
  // Rotation keys are made and written one at a time.
  const std::size_t rotation_key =
      std::max(keys.rotations.empty() ? 0 : (2 * keys.rotation_rows.size() + 1) * keys.rotation_basis.size(),
               keys.moves.empty() ? 0 : (2 * keys.move_rows.size() + 1) * primes);
  const std::size_t upload_key_bit = parameters.spec().keys.transcipher.empty() ? 0 : keys.parts * primes;
  return shared_and_own((product_key + rotation_key + primes) * scale.limb +
                            primes * (scale.operand_limb + scale.tables) +
                            (is_protected ? KeyDerivation().memory_bytes() : 0),
                        primes * scale.operand_limb + upload_key_bit * scale.limb + scale.loose);
}

os::MemoryNeed ceremony_memory(const Parameters& parameters, bool is_protected) {
  const Scale scale(parameters);
  const std::size_t primes = parameters.key_basis().size();
  os::MemoryNeed need = keygen_memory(parameters, is_protected);
  // The key for products takes further forms of the secret, and each thread has a sum and a term of a row.
  need.bytes += primes * (3 * scale.operand_limb + 5 * scale.limb);
  need.thread_bytes += 5 * primes * scale.limb;
  return need;
}

os::MemoryNeed part_memory(const format::Header& result, std::size_t pieces) {
  const Scale scale(result.parameters);
  std::size_t primes = 0;
  for (const StoredColumn& column : result.columns) primes = std::max(primes, column.limbs.size());
  return shared_and_own(primes * (pieces * scale.operand_limb + scale.tables),
                        primes * (scale.operand_limb + (pieces + 2) * scale.limb) + scale.loose);
}

os::MemoryNeed encrypt_memory(const format::Header& table) {
  const Scale scale(table.parameters);
  const KeyLayout& keys = table.parameters.keys();
  const bool from_secret_key = table.columns.at(0).seeded;
  const std::size_t primes = (from_secret_key ? keys.chain : keys.encryption_basis).size();
  const std::size_t key_parts = from_secret_key ? 1 : keys.parts;
  const std::uint64_t own = primes * scale.operand_limb + keys.parts * primes * scale.limb + scale.loose;
  const std::uint64_t stored_key = from_secret_key ? 0 : keys.parts * keys.basis.size() * scale.limb;
  return {primes * (key_parts * scale.operand_limb + scale.tables) + scale.slot_tables +
              std::max(own, stored_key),
          own};
}

os::MemoryNeed upload_memory(const format::Header& upload, const std::optional<KeyDerivation>& protection) {
  // The cipher's gates take 256 bytes each, and AES has 25,000.
  const std::uint64_t cipher = std::uint64_t{format::cipher_of(upload).is_standard ? 16U : 8U} << 20;
  // Beside a chunk there are its column, and the counters and key stream of a block.
  const std::uint64_t own =
      3 * format::upload_chunk_bytes(upload,
                                     std::min<std::uint64_t>(upload.rows(), format::kUploadChunkRows)) +
      cipher;
  // The key is locked again before any chunk is made.
  return {std::max(own, protection ? protection->memory_bytes() : 0), own};
}

os::MemoryNeed decrypt_memory(const format::Header& table, std::uint64_t held_rows,
                              std::size_t further_polynomials) {
  const Scale scale(table.parameters);
  const Widest widest(table);
  const std::uint64_t key =
      table.parameters.chain().size() * scale.tables + widest.primes * scale.operand_limb;
  return shared_and_own(
      table_bytes(specs_of(table.columns), held_rows) + key + scale.slot_tables,
      (widest.limbs + (1 + further_polynomials) * widest.primes + table.parameters.plain_primes()) *
              scale.limb +
          scale.loose);
}

os::MemoryNeed merge_memory(const format::Header& table) {
  return shared_and_own(0, (2 * Widest(table).limbs + 1) * Scale(table.parameters).limb);
}

os::MemoryNeed moving_memory(const Parameters& parameters, std::size_t keys) {
  const Scale scale(parameters);
  const KeyLayout& layout = parameters.keys();
  const std::uint64_t key = 2 * layout.move_rows.size() * layout.basis.size() * scale.limb;
  return shared_and_own((keys + 1) * key, key + format::kMostUnfolded * 2 * layout.chain.size() * scale.limb);
}

os::MemoryNeed eval_memory(const schedule::Forecast& forecast, const Parameters& parameters,
                           std::uint64_t public_bytes) {
  const Scale scale(parameters);
  return {forecast.least_limbs * scale.limb + scale.slot_tables + scale.loose + public_bytes +
              forecast.step_limbs.size() * kStepBytes,
          forecast.thread_limbs * scale.limb + scale.loose};
}

std::uint64_t table_bytes(const std::vector<ColumnSpec>& columns, std::uint64_t rows) {
  DoubleWord bytes = 0;
  for (const ColumnSpec& column : columns)
    bytes += DoubleWord{column.type.bits} * plane_words(rows) * sizeof(Word);
  return static_cast<std::uint64_t>(std::min(bytes, DoubleWord{1} << 62));
}

}  // namespace hetool::runtime
