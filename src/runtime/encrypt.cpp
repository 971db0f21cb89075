#include "runtime/encrypt.h"

#include "circuit/clear.h"
#include "ring/bit_slots.h"
#include "ring/fermat_ring.h"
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
      parameters.chain(), parameters.spec().sigma);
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
  for (const Column& column : table.columns)
    header.columns.emplace_back(describe_column(column.spec, fresh, parameters)).seeded = seeded;

  const ring::FermatRing ring(parameters.layout(), *options.backend);
  const std::unique_ptr<rlwe::ZeroEncryptor> encryptor = open_encryptor(ring, key);
  const io::ContainerWriter writer(output, header);
  const ring::BitSlots slots(parameters.layout());
  for_each_chunk(writer.layout().chunks(), options.progress, [&](std::uint64_t position) {
    const io::ChunkLayout::Place place = writer.layout().locate(position);
    ring::BitSlots::Bits bits(slots.words());
    ClearInput{&table.columns[place.column], table.rows}.copy_rows(place.bit, place.batch * bits.size(),
                                                                   bits);
    rlwe::Ciphertext ciphertext = encryptor->encrypt_zero();
    bfv::add_plaintext(ring, parameters.setting(), ciphertext, slots.encode(bits));
    writer.write_ciphertext(position, ciphertext);
  });
  return header;
}

}  // namespace hetool::runtime
