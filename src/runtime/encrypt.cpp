#include "runtime/encrypt.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "drivers/ckks/run/values.h"
#include "drivers/ckks/schedule/precision.h"
#include "drivers/exact/run/packing.h"
#include "ring/catalogue.h"
#include "runtime/memory_needs.h"
#include "schemes/exact/variants.h"

namespace hetool::runtime {
namespace {

constexpr std::size_t kLeastBlockRows = 4096;

std::unique_ptr<rlwe::ZeroEncryptor> open_encryptor(const ring::Ring& ring, const io::ContainerReader& key) {
  const Parameters& parameters = key.header().parameters;
  const bool is_secret = key.header().kind == io::FileKind::secret_key;
  if (!parameters.is_real()) {
    const std::unique_ptr<exact::Cipher> cipher = exact::make_cipher(ring, parameters.setting());
    return is_secret ? cipher->secret_encryptor(key.read_secret())
                     : cipher->public_encryptor(key.read_ciphertext(0));
  }
  if (is_secret)
    return std::make_unique<rlwe::SecretKey>(ring, key.read_secret(), parameters.chain(),
                                             parameters.spec().sigma);
  return std::make_unique<rlwe::PublicKey>(ring, key.read_ciphertext(0), parameters.keys().encryption_basis,
                                           parameters.chain(), parameters.spec().secret,
                                           parameters.spec().sigma);
}

Encoding choose_encoding(const ColumnSpec& column, const std::vector<std::string>& bit_columns,
                         const Parameters& parameters) {
  Encoding encoding =
      parameters.encoding_for(column, std::ranges::any_of(bit_columns, [&column](const std::string& name) {
                                return names_match(name, column.name);
                              }));
  if (parameters.is_real()) return encoding;
  if (const std::optional<std::string> overflow =
          overflow_of(encoding.widest_wire(column.type), parameters.capacity()))
    throw Error(ExitCode::wrong_result,
                fmt::format("column \"{}\" of type {} {}", column.name, column.type.to_string(), *overflow),
                fmt::format("make parameters with hetool paramgen --circuit FILE, or --depth L --type {}; or "
                            "use the type mod if "
                            "wrapping round is meant",
                            Range::of(column.type).type().to_string()));
  return encoding;
}

void require_fresh_budget(const io::ContainerReader& key, bool seeded) {
  const Parameters& parameters = key.header().parameters;
  bool holds = false;
  if (parameters.is_real()) {
    holds = plan::reals::fresh_estimate(parameters.real_setting(), seeded).deviation.total() <
            plan::reals::kIntegerError;
  } else {
    const exact::NoiseModel model(parameters.setting());
    holds =
        model.budget_bits((seeded ? model.fresh_from_secret_key() : model.fresh_from_public_key()).noise) >=
        exact::kMinBudgetBits;
  }
  if (!holds)
    throw Error(ExitCode::wrong_result,
                key.name() + ": its moduli are too small to hold even a fresh ciphertext",
                "make parameters with hetool paramgen");
}

/// Adds one wire of a batch to an encryption of zero. Threads may share it.
using AddRows =
    std::function<void(rlwe::Ciphertext&, const ClearInput&, const Encoding&, const io::ChunkLayout::Place&)>;

AddRows add_rows_for(const Parameters& parameters, const ring::Ring& ring) {
  if (parameters.is_real())
    return [&parameters, encoder = ckks::Encoder(ring.arithmetic())](
               rlwe::Ciphertext& ciphertext, const ClearInput& batch, const Encoding& encoding,
               const io::ChunkLayout::Place& place) {
      encoder.add(ciphertext.parts[0], reals::wire_values(batch, encoding, place.wire, parameters.slots()),
                  parameters.real_setting().usual_scale());
    };
  return [&parameters, cipher = std::shared_ptr(exact::make_cipher(ring, parameters.setting())),
          packing = std::make_shared<const Packing>(parameters, ring.arithmetic().backend())](
             rlwe::Ciphertext& ciphertext, const ClearInput& batch, const Encoding& encoding,
             const io::ChunkLayout::Place& place) {
    cipher->add_plaintext(parameters.spec().plain_moduli[place.pass], ciphertext,
                          packing->slots(place.pass)
                              .encode(packing->wire_values(batch, encoding.form, place.wire, place.pass)));
  };
}

}  // namespace

std::size_t block_rows_for(const Parameters& parameters) {
  return std::lcm(parameters.slots(), kLeastBlockRows);
}

io::Header encrypt_table(const io::ContainerReader& key, const TableSpool& table,
                         const std::vector<std::string>& bit_columns, io::OutputFile& output,
                         const Options& options) {
  const Parameters& parameters = key.header().parameters;
  const bool seeded = key.header().kind == io::FileKind::secret_key;
  require_fresh_budget(key, seeded);

  io::Header header{io::FileKind::table,
                    parameters,
                    key.header().key_id,
                    public_seed(),
                    {{table.rows()}, parameters.slots()},
                    table.rows_skipped()};
  const bool pads_with_first = parameters.spec().first_row_padding;
  // Under CKKS the lowest value is known from the noise, and leaving it unsaid keeps the file in version 1.
  const Padding fixed = parameters.is_real() ? Padding::unknown : Padding::zero;
  for (const ColumnSpec& spec : table.columns()) {
    io::StoredColumn& column = header.columns.emplace_back(
        describe_fresh_column(spec, choose_encoding(spec, bit_columns, parameters), seeded, parameters));
    if (table.rows() > 1) column.encoding.padding = pads_with_first ? Padding::first_row : fixed;
  }

  const MemoryFit memory("encrypt", encrypt_memory(header));
  const io::ContainerWriter writer(output, header);
  const std::unique_ptr<ring::Ring> ring =
      ring::make_ring(parameters.shape(), parameters.backend(*options.backend));
  const std::unique_ptr<rlwe::ZeroEncryptor> encryptor = open_encryptor(*ring, key);
  const AddRows add_rows = add_rows_for(parameters, *ring);
  for_each_chunk(writer.layout().chunks(), options.progress, [&](std::uint64_t position) {
    const io::ChunkLayout::Place place = writer.layout().locate(position);
    const Encoding& encoding = header.columns[place.column].encoding;
    const auto [first_row, rows] = header.row_layout.batch(place.batch);
    const Column block = table.read(first_row / table.block_rows(), place.column,
                                    encoding.form == Form::bits ? std::optional(place.wire) : std::nullopt);
    const ClearInput batch{&block, rows, first_row % table.block_rows(), table.rows() == 1, pads_with_first};
    rlwe::Ciphertext ciphertext = encryptor->encrypt_zero();
    add_rows(ciphertext, batch, encoding, place);
    writer.write_ciphertext(position, ciphertext);
  });
  return header;
}

}  // namespace hetool::runtime
