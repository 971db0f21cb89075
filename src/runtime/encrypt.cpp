#include "runtime/encrypt.h"

#include <fmt/format.h>

#include <numeric>

#include "base/byte_size.h"
#include "base/log.h"
#include "drivers/registry.h"
#include "runtime/memory_needs.h"

namespace hetool::runtime {
namespace {

constexpr std::size_t kLeastBlockRows = 4096;
constexpr std::uint64_t kNoteworthyBytes = 100'000'000;

Encoding choose_encoding(const ColumnSpec& column, const std::vector<std::string>& bit_columns,
                         const Parameters& parameters) {
  Encoding encoding =
      parameters.encoding_for(column, Schema{.bit_columns = bit_columns}.wants_bits(column.name));
  if (const std::optional<std::string> overflow = parameters.plaintexts().overflow_of(column.type, encoding))
    throw Error(ExitCode::wrong_result,
                fmt::format("column \"{}\" of type {} {}", column.name, column.type.to_string(), *overflow),
                fmt::format("make parameters with hetool paramgen --circuit FILE, or --depth L --type {}; or "
                            "use the type mod if wrapping round is meant",
                            Range::of(column.type).type().to_string()));
  return encoding;
}

}  // namespace

std::size_t block_rows_for(const Parameters& parameters) {
  return std::lcm(parameters.slots(), kLeastBlockRows);
}

format::Header fresh_header(const Parameters& parameters, const std::vector<ColumnSpec>& columns,
                            std::size_t rows, const std::vector<std::string>& bit_columns, bool seeded) {
  format::Header header{.kind = format::FileKind::table,
                        .parameters = parameters,
                        .row_layout = {{rows}, parameters.slots()},
                        .primes = {.are_shared = parameters.plaintexts().shares_primes}};
  for (const ColumnSpec& spec : columns) {
    StoredColumn& column = header.columns.emplace_back(
        parameters.fresh_column(spec, choose_encoding(spec, bit_columns, parameters), seeded));
    if (rows > 1)
      column.encoding.padding = parameters.schema().first_row_padding
                                    ? Padding::first_row
                                    : parameters.plaintexts().constant_padding;
  }
  const std::size_t fold = format::fold_for(parameters, rows, format::wires_by_name(header).size());
  if (fold == 1) return header;
  header.folded = {0};
  for (StoredColumn& column : header.columns) {
    column = drivers::scheme_of(parameters).folded(parameters, column, fold);
    column.encoding.padding = Padding::unknown;
  }
  return header;
}

format::Header encrypt_table(const format::ContainerReader& key, const csv::TableSpool& table,
                             const std::vector<std::string>& bit_columns, os::OutputFile& output,
                             const engine::Options& options, const std::optional<format::Round>& round) {
  const Parameters& parameters = key.header().parameters;
  const bool seeded = key.header().kind == format::FileKind::secret_key;
  const drivers::Scheme& scheme = drivers::scheme_of(parameters);
  if (scheme.budget_bits(parameters, parameters.fresh_column({"x", {}}, {}, seeded)) <
      scheme.least_budget_bits())
    throw Error(ExitCode::wrong_result,
                key.name() + ": its moduli are too small to hold even a fresh ciphertext",
                "make parameters with hetool paramgen");

  format::Header header = fresh_header(parameters, table.columns(), table.rows(), bit_columns, seeded);
  header.key_id = key.header().key_id;
  header.content_id = public_seed();
  header.rows_skipped = table.rows_skipped();
  header.round = round;
  const bool pads_with_first = parameters.schema().first_row_padding;
  if (const std::uint64_t bytes = format::container_bytes(header); !round && bytes >= kNoteworthyBytes)
    logging::info("{} will have {}", output.name(), format_bytes(bytes));

  const os::MemoryFit memory("encrypt", encrypt_memory(header));
  const format::ContainerWriter writer(output, header);
  const std::unique_ptr<ring::Ring> ring = parameters.make_ring(*options.backend);
  const std::unique_ptr<rlwe::ZeroEncryptor> encryptor =
      seeded ? scheme.secret_encryptor(*ring, parameters, key.read_secret())
             : scheme.public_encryptor(*ring, parameters, key.read_ciphertext(0));
  const drivers::Encoder add_rows = scheme.encoder(*ring, parameters);
  engine::for_each_chunk(writer.layout().chunks(), options.progress, [&](std::uint64_t position) {
    const format::ChunkLayout::Place place = writer.layout().locate(position);
    const auto [first_row, rows] = header.row_layout.batch(place.batch);
    rlwe::Ciphertext ciphertext = encryptor->encrypt_zero();
    for (const auto [column, wire] : writer.layout().wires_in(place)) {
      const Encoding& encoding = header.columns[column].encoding;
      const Column block =
          table.read(first_row / table.block_rows(), column,
                     encoding.form == Form::bits && !parameters.plaintexts().packs_words ? std::optional(wire)
                                                                                         : std::nullopt);
      const ClearInput batch{&block, rows, first_row % table.block_rows(), table.rows() == 1,
                             pads_with_first};
      add_rows(ciphertext, batch, encoding, wire, place.plain_prime,
               writer.layout().lane(place.batch, column, wire));
    }
    writer.write_ciphertext(position, ciphertext);
  });
  return header;
}

}  // namespace hetool::runtime
