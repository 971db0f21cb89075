#include "runtime/merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "compile/padding.h"
#include "drivers/ckks/run/stored.h"
#include "rns/arithmetic.h"
#include "runtime/memory_needs.h"
#include "runtime/origins.h"
#include "schemes/exact/cipher.h"
#include "table/table.h"

namespace hetool::runtime {
namespace {

using Tables = std::vector<io::ContainerReader>;

/// For each column of `first`, its position in `table`.
std::vector<std::size_t> match_columns(const io::ContainerReader& first, const io::ContainerReader& table) {
  const std::vector<io::StoredColumn>& found = table.header().columns;
  std::vector<std::size_t> positions;
  for (const io::StoredColumn& wanted : first.header().columns) {
    const auto refuse = [&](const std::string& problem, const char* hint) {
      return Error(ExitCode::bad_input,
                   fmt::format("{}: column \"{}\": {}", table.name(), wanted.spec.name, problem), hint);
    };
    const auto match = std::ranges::find_if(found, [&](const io::StoredColumn& column) {
      return names_match(column.spec.name, wanted.spec.name);
    });
    if (match == found.end())
      throw refuse(fmt::format("it is missing, but {} has it", first.name()),
                   "tables are stacked only with the same columns");
    if (match->spec.type != wanted.spec.type)
      throw refuse(
          fmt::format("expected {} as in {}, found {}", wanted.spec.type.to_string(), first.name(),
                      match->spec.type.to_string()),
          match->spec.type.is_real()
              ? "give all tables one range: declare it, or let paramgen --columns-from fit it"
              : "encrypt both with one type; for results, a cast such as u64(sum(x)) fixes the type");
    if (match->encoding.form != wanted.encoding.form)
      throw refuse(fmt::format("only one of this file and {} holds it bit by bit", first.name()),
                   "encrypt both with the same --bits, or compute both with the same program");
    positions.push_back(match - found.begin());
  }
  if (found.size() != positions.size())
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected {} columns as in {}, found {}", table.name(), positions.size(),
                            first.name(), found.size()),
                "tables are stacked only with the same columns");
  return positions;
}

/// Under CKKS the tables share the lowest level among them. A scale cannot be changed without a key's levels.
io::StoredColumn join_real_column(const Tables& tables,
                                  const std::vector<std::vector<std::size_t>>& positions, std::size_t index) {
  const io::StoredColumn& first = tables[0].header().columns[index];
  reals::ColumnEstimate estimates = reals::read_estimates(tables[0], index);
  bool seeded = true;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    const io::StoredColumn& column = tables[table].header().columns[positions[table][index]];
    const reals::ColumnEstimate own = reals::read_estimates(tables[table], positions[table][index]);
    if (column.scales != first.scales || column.encoding.narrowed != first.encoding.narrowed ||
        column.encoding.denominator != first.encoding.denominator)
      throw Error(ExitCode::bad_input,
                  fmt::format("{}: column \"{}\": its scale or its range differs from that in {}",
                              tables[table].name(), first.spec.name, tables[0].name()),
                  "stack the inputs, and run eval once on all of them");
    for (std::size_t wire = 0; wire < own.size(); ++wire) {
      estimates[wire].level = std::min(estimates[wire].level, own[wire].level);
      estimates[wire].deviation = estimates[wire].deviation.max(own[wire].deviation);
    }
    seeded = seeded && column.seeded;
  }
  io::StoredColumn joined =
      reals::describe_column(first.spec, first.encoding, estimates, tables[0].header().parameters);
  joined.seeded = seeded;
  return joined;
}

/// What holds for the column in every table.
io::StoredColumn join_column(const Tables& tables, const std::vector<std::vector<std::size_t>>& positions,
                             std::size_t index) {
  const io::StoredColumn& first = tables[0].header().columns[index];
  const ColumnType& type = first.spec.type;
  Encoding encoding = first.encoding;
  exact::Estimate estimate = read_estimate(tables[0], index);
  bool seeded = true;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    const io::StoredColumn& column = tables[table].header().columns[positions[table][index]];
    const exact::Estimate own = read_estimate(tables[table], positions[table][index]);
    estimate = {std::max(estimate.level, own.level), estimate.noise.max(own.noise)};
    encoding.narrow(type, encoding.range(type).joined(column.encoding.range(type)));
    encoding.denominator = encoding.denominator.joined(column.encoding.denominator);
    seeded = seeded && column.seeded && column.limbs == first.limbs && column.parts == first.parts;
  }
  io::StoredColumn joined = describe_column(first.spec, encoding, estimate, tables[0].header().parameters);
  joined.seeded = seeded;
  return joined;
}

io::Header describe_stack(const Tables& tables, const std::vector<std::vector<std::size_t>>& positions,
                          const Options& options) {
  const io::Header& first = tables[0].header();
  io::Header header{.kind = io::FileKind::table,
                    .parameters = first.parameters,
                    .key_id = first.key_id,
                    .origins = origins_of_stack(tables, options.allow_repeats)};
  Hasher hasher;
  std::vector<std::uint64_t> segments;
  for (const io::ContainerReader& table : tables) {
    hasher.add_bytes(table.header_digest());
    std::ranges::copy(table.header().row_layout.segments(), std::back_inserter(segments));
    header.rows_skipped = header.rows_skipped || table.header().rows_skipped;
    header.unchecked = header.unchecked || table.header().unchecked;
    if (std::max(segments.size(), header.origins.rows.size()) > io::kMaxSegments)
      throw Error(ExitCode::bad_input,
                  fmt::format("a table is stacked from at most {} parts", io::kMaxSegments),
                  "stack them in groups, add up each group with eval, and stack the sums");
  }
  header.content_id = hasher.finish();
  header.row_layout = {segments, first.parameters.slots()};
  if (header.rows() > kMaxRows)
    throw Error(ExitCode::bad_input, fmt::format("a table has at most {} rows", kMaxRows));

  for (std::size_t index = 0; index < first.columns.size(); ++index) {
    const bool is_real = first.parameters.is_real();
    io::StoredColumn& column =
        header.columns.emplace_back((is_real ? join_real_column : join_column)(tables, positions, index));
    PaddingFacts padding;
    for (std::size_t table = 0; table < tables.size(); ++table)
      padding = padding.shared_with(padding_of(tables[table], positions[table][index]));
    column.encoding.padding = stored_padding(padding, header);
    if (is_real) continue;
    const auto overflow =
        overflow_of(column.encoding.widest_wire(column.spec.type), first.parameters.capacity());
    if (!overflow) continue;
    if (!options.unchecked)
      throw Error(ExitCode::wrong_result,
                  fmt::format("over all these tables, column \"{}\" {}", column.spec.name, *overflow),
                  "decrypt them one by one; --unchecked stacks them anyway");
    header.unchecked = true;
  }
  return header;
}

}  // namespace

io::Header stack_tables(const Tables& tables, io::OutputFile& output, const Options& options) {
  for (const io::ContainerReader& table : tables) {
    require_kind(table, {io::FileKind::table}, "merge");
    require_usable(table, tables[0], options);
    require_unguarded(table);
  }
  std::vector<std::vector<std::size_t>> positions;
  std::vector<std::size_t> first_batches{0};
  for (const io::ContainerReader& table : tables) {
    positions.push_back(match_columns(tables[0], table));
    first_batches.push_back(first_batches.back() + table.header().batches());
  }
  io::Header header = describe_stack(tables, positions, options);

  const MemoryFit memory("merge", merge_memory(header));
  const io::ContainerWriter writer(output, header);
  const rns::Arithmetic arithmetic(header.parameters.backend(*options.backend),
                                   header.parameters.shape().length());
  for_each_chunk(writer.layout().chunks(), options.progress, [&](std::uint64_t position) {
    const io::ChunkLayout::Place place = writer.layout().locate(position);
    const std::size_t table =
        std::ranges::upper_bound(first_batches, place.batch) - first_batches.begin() - 1;
    rlwe::Ciphertext ciphertext = tables[table].read_ciphertext(tables[table].layout().position(
        place.batch - first_batches[table], positions[table][place.column], place.wire, place.pass));
    if (header.parameters.is_real())
      for (rns::Poly& part : ciphertext.parts) part = arithmetic.sum({&part}, place.shape->limbs);
    else
      exact::raise(arithmetic, header.parameters.setting(), ciphertext,
                   header.parameters.setting().level_of(place.shape->limbs, place.shape->parts));
    writer.write_ciphertext(position, ciphertext);
  });
  return header;
}

}  // namespace hetool::runtime
