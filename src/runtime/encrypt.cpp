#include "runtime/encrypt.h"

#include <fmt/format.h>

#include "ring/catalogue.h"
#include "runtime/packing.h"
#include "schemes/bfv/encryption.h"

namespace hetool::runtime {
namespace {

std::unique_ptr<rlwe::ZeroEncryptor> open_encryptor(const ring::Ring& ring, const io::ContainerReader& key) {
  const Parameters& parameters = key.header().parameters;
  if (key.header().kind == io::FileKind::secret_key)
    return std::make_unique<rlwe::SecretKey>(ring, key.read_secret(), parameters.chain(),
                                             parameters.spec().sigma);
  return std::make_unique<rlwe::PublicKey>(
      ring, key.read_ciphertext(0), parameters.setting().basis(parameters.setting().encryption_primes()),
      parameters.chain(), parameters.spec().secret, parameters.spec().sigma);
}

void require_room(const ColumnSpec& column, const Parameters& parameters) {
  if (parameters.is_bit_sliced()) return;
  const std::string place = fmt::format("column \"{}\" of type {}", column.name, column.type.to_string());
  if (column.type.bits > kMaxIntegerBits)
    throw Error(
        ExitCode::bad_input,
        fmt::format("{}: these parameters hold whole values, of at most {} bits", place, kMaxIntegerBits),
        "the plaintext modulus 2 holds columns of any width, bit by bit");
  const Range range = Range::of(column.type);
  if (const std::optional<std::string> overflow = overflow_of(range, parameters))
    throw Error(ExitCode::wrong_result, place + " " + *overflow, overflow_hint(range));
}

}  // namespace

io::Header encrypt_table(const io::ContainerReader& key, const Table& table, io::OutputFile& output,
                         const Options& options) {
  const Parameters& parameters = key.header().parameters;
  const bool seeded = key.header().kind == io::FileKind::secret_key;
  const bfv::NoiseModel model(parameters.setting());
  const bfv::Estimate fresh = seeded ? model.fresh_from_secret_key() : model.fresh_from_public_key();
  if (model.budget_bits(fresh.noise) < bfv::kMinBudgetBits)
    throw Error(ExitCode::wrong_result,
                key.name() + ": its moduli are too small to hold even a fresh ciphertext",
                "make parameters with hetool paramgen");

  io::Header header{io::FileKind::table, parameters, key.header().key_id,
                    public_seed(),       table.rows, table.rows_skipped};
  for (const Column& column : table.columns) {
    require_room(column.spec, parameters);
    header.columns.emplace_back(describe_column(column.spec, fresh, parameters)).seeded = seeded;
  }

  const std::unique_ptr<ring::Ring> ring = ring::make_ring(parameters.shape(), *options.backend);
  const std::unique_ptr<rlwe::ZeroEncryptor> encryptor = open_encryptor(*ring, key);
  const io::ContainerWriter writer(output, header);
  const Packing packing(parameters, *options.backend);
  for_each_chunk(writer.layout().chunks(), options.progress, [&](std::uint64_t position) {
    const io::ChunkLayout::Place place = writer.layout().locate(position);
    rlwe::Ciphertext ciphertext = encryptor->encrypt_zero();
    bfv::add_plaintext(*ring, parameters.spec().plain_moduli[packing.modulus_of(place.plane)], ciphertext,
                       packing.encode({&table.columns[place.column], table.rows}, place.batch, place.plane));
    writer.write_ciphertext(position, ciphertext);
  });
  return header;
}

}  // namespace hetool::runtime
