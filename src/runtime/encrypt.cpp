#include "runtime/encrypt.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "ring/catalogue.h"
#include "runtime/packing.h"
#include "schemes/bfv/encryption.h"

namespace hetool::runtime {
namespace {

constexpr std::size_t kLeastBlockRows = 4096;

std::unique_ptr<rlwe::ZeroEncryptor> open_encryptor(const ring::Ring& ring, const io::ContainerReader& key) {
  const Parameters& parameters = key.header().parameters;
  if (key.header().kind == io::FileKind::secret_key)
    return std::make_unique<rlwe::SecretKey>(ring, key.read_secret(), parameters.chain(),
                                             parameters.spec().sigma);
  return std::make_unique<rlwe::PublicKey>(
      ring, key.read_ciphertext(0), parameters.setting().basis(parameters.setting().encryption_primes()),
      parameters.chain(), parameters.spec().secret, parameters.spec().sigma);
}

Encoding choose_encoding(const ColumnSpec& column, const std::vector<std::string>& bit_columns,
                         const Parameters& parameters) {
  Encoding encoding =
      parameters.encoding_for(column, std::ranges::any_of(bit_columns, [&column](const std::string& name) {
                                return names_match(name, column.name);
                              }));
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

}  // namespace

std::size_t block_rows_for(const Parameters& parameters) {
  return std::lcm(parameters.slots(), kLeastBlockRows);
}

io::Header encrypt_table(const io::ContainerReader& key, const TableSpool& table,
                         const std::vector<std::string>& bit_columns, io::OutputFile& output,
                         const Options& options) {
  const Parameters& parameters = key.header().parameters;
  const bool seeded = key.header().kind == io::FileKind::secret_key;
  const bfv::NoiseModel model(parameters.setting());
  const bfv::Estimate fresh = seeded ? model.fresh_from_secret_key() : model.fresh_from_public_key();
  if (model.budget_bits(fresh.noise) < bfv::kMinBudgetBits)
    throw Error(ExitCode::wrong_result,
                key.name() + ": its moduli are too small to hold even a fresh ciphertext",
                "make parameters with hetool paramgen");

  io::Header header{io::FileKind::table,
                    parameters,
                    key.header().key_id,
                    public_seed(),
                    {{table.rows()}, parameters.slots()},
                    table.rows_skipped()};
  for (const ColumnSpec& spec : table.columns()) {
    io::StoredColumn& column = header.columns.emplace_back(
        describe_column(spec, choose_encoding(spec, bit_columns, parameters), fresh, parameters));
    column.seeded = seeded;
    column.encoding.zero_padded = table.rows() > 1;
  }

  const std::unique_ptr<ring::Ring> ring = ring::make_ring(parameters.shape(), *options.backend);
  const std::unique_ptr<rlwe::ZeroEncryptor> encryptor = open_encryptor(*ring, key);
  const io::ContainerWriter writer(output, header);
  const Packing packing(parameters, *options.backend);
  for_each_chunk(writer.layout().chunks(), options.progress, [&](std::uint64_t position) {
    const io::ChunkLayout::Place place = writer.layout().locate(position);
    const Form form = header.columns[place.column].encoding.form;
    const auto [first_row, rows] = header.row_layout.batch(place.batch);
    const Column block = table.read(first_row / table.block_rows(), place.column,
                                    form == Form::bits ? std::optional(place.wire) : std::nullopt);
    const ClearInput batch{&block, rows, first_row % table.block_rows(), table.rows() == 1};
    rlwe::Ciphertext ciphertext = encryptor->encrypt_zero();
    bfv::add_plaintext(
        *ring, parameters.spec().plain_moduli[place.pass], ciphertext,
        packing.slots(place.pass).encode(packing.wire_values(batch, form, place.wire, place.pass)));
    writer.write_ciphertext(position, ciphertext);
  });
  return header;
}

}  // namespace hetool::runtime
