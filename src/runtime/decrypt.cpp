#include "runtime/decrypt.h"

#include <mutex>

#include "base/parallel.h"
#include "drivers/registry.h"
#include "language/finish/arranger.h"
#include "language/finish/finishing.h"
#include "runtime/file_checks.h"
#include "runtime/guards.h"
#include "runtime/memory_needs.h"
#include "runtime/rounds.h"

namespace hetool::runtime {
namespace {

void refuse_unless_unchecked(const std::optional<Error>& doubt, const engine::Options& options) {
  if (doubt && !options.unchecked)
    throw Error(doubt->code(), doubt->what(), doubt->hint() + "; --unchecked prints it anyway");
}

/// A real comes as one cell, whatever its wires are.
std::size_t decoded_wires(const Parameters& parameters, const StoredColumn& column) {
  return column.spec.type.is_real() ? 1 : parameters.ciphertexts(column);
}

/// Puts one wire of a row that was blank into its column.
void store_wire(const Parameters& parameters, Column& column, const StoredColumn& stored, std::size_t wire,
                std::size_t row, DoubleWord value) {
  // An indicator that is set stands for the position of its word.
  if (stored.encoding.form == Form::indicators)
    return store_bits(column, row, 0, column.planes.size(), (wire + 1) * value);
  const std::size_t width = stored.encoding.form == Form::bits
                                ? parameters.crypto().packed_bits
                                : column.planes.size() / decoded_wires(parameters, stored);
  store_bits(column, row, wire * width, std::min(width, column.planes.size() - wire * width), value);
}

Table decode_batches(drivers::Decoder& decoder, const format::Header& header, format::BatchRange batches,
                     const engine::Progress& progress) {
  const std::uint64_t start = header.row_layout.batch(batches.first).first_row;
  const format::RowLayout::Batch last = header.row_layout.batch(batches.last - 1);
  Table table = blank_table(specs_of(header.columns), last.first_row + last.rows - start);
  std::vector<std::pair<std::size_t, std::size_t>> wires;
  for (std::size_t column = 0; column < header.columns.size(); ++column)
    for (std::size_t wire = 0; wire < decoded_wires(header.parameters, header.columns[column]); ++wire)
      wires.emplace_back(column, wire);
  std::mutex mutex;
  engine::for_each_chunk(batches.size() * wires.size(), progress, [&](std::uint64_t index) {
    const auto [column, wire] = wires[index % wires.size()];
    const std::size_t batch = batches.first + index / wires.size();
    const auto [first_row, rows] = header.row_layout.batch(batch);
    const SecretVector<DoubleWord> values = decoder.decode(batch, column, wire);
    // Batches of few slots share the words of a plane.
    const std::scoped_lock lock(mutex);
    for (std::size_t row = 0; row < rows; ++row)
      store_wire(header.parameters, table.columns[column], header.columns[column], wire,
                 first_row - start + row, values[row]);
  });
  return table;
}

/// Batch by batch, so that memory does not grow with the rows that were searched.
Decrypted decrypt_rows(drivers::Decoder& decoder, const format::ContainerReader& file,
                       const language::Finish& finish, std::optional<Error> doubt,
                       const engine::Options& options, const RowSink& early_rows) {
  const format::Header& header = file.header();
  // Damage shows before any row does.
  parallel_for(file.layout().chunks(), [&file](std::size_t position) { file.verify(position); });
  language::Arranger arranger(finish, specs_of(header.columns));
  for (std::size_t batch = 0; batch < header.batches(); ++batch) {
    if (batch > 0 && early_rows) early_rows(arranger.take(false));
    const Table rows = decode_batches(decoder, header, {batch, batch + 1}, [&](double share) {
      options.progress((static_cast<double>(batch) + share) / static_cast<double>(header.batches()));
    });
    if (const std::optional<std::string> problem = decoder.finish().problem; problem && !doubt)
      doubt = drivers::wrong_table(file, *problem);
    refuse_unless_unchecked(doubt, options);
    arranger.add(rows);
  }
  return {decoder.finish(), arranger.take(true), doubt};
}

}  // namespace

Opener open_with_key(const format::ContainerReader& key, const format::ContainerReader& file,
                     const engine::Options& options) {
  require_kind(file, {format::FileKind::table}, "decryption");
  require_usable(file, key, options);
  Opener opener{key.read_secret(), options.shares(key.header().parameters)};
  if (file.header().round) {
    const os::ConstBytes secret = os::bytes_of(opener.secret.data(), opener.secret.size());
    opener.memo_secret = opener.next_memo_secret = {secret.begin(), secret.end()};
  }
  return opener;
}

Decrypted decrypt_table(const Opener& opener, const format::ContainerReader& file,
                        const engine::Options& options, const RowSink& early_rows) {
  const format::Header& header = file.header();
  const drivers::Scheme& scheme = drivers::scheme_of(header.parameters);
  const bool shares = opener.shares;
  std::optional<Error> doubt = scheme.problem_with_decrypting(file, shares);
  refuse_unless_unchecked(doubt, options);

  const std::optional<language::Finish> finish =
      header.finish.empty() ? std::nullopt
                            : std::optional(language::Finish::from_json(header.finish, file.name()));
  if (finish) language::require_fit(*finish, specs_of(header.columns), header.rows(), file.name());
  const bool streams = finish && !finish->is_summary;

  const os::MemoryFit memory("decrypt",
                             decrypt_memory(header, streams ? 3 * header.parameters.slots() : header.rows(),
                                            opener.further_polynomials));
  const std::unique_ptr<ring::Ring> ring = header.parameters.make_ring(*options.backend);
  const std::unique_ptr<drivers::Decoder> decoder = scheme.decoder(*ring, opener.secret, file, shares);
  if (streams) return decrypt_rows(*decoder, file, *finish, doubt, options, early_rows);
  Table table = decode_batches(*decoder, header, {0, header.batches()}, options.progress);
  drivers::Decoder::Findings findings = decoder->finish();

  std::vector<Guard> guards;
  guards.reserve(header.columns.size());
  for (const StoredColumn& column : header.columns)
    guards.push_back(
        {column.guard, column.guard != 0 ? scheme.error_bound(header, guards.size(), shares) : 0});
  if (const std::optional<Error> failure = remove_guards(table, guards); failure && !doubt)
    doubt = Error(failure->code(), file.name() + ": " + failure->what(), failure->hint());
  if (findings.problem && !doubt) doubt = drivers::wrong_table(file, *findings.problem);
  refuse_unless_unchecked(doubt, options);
  if (!finish || options.only_measures) return {std::move(findings), std::move(table), doubt};
  language::Finished finished = language::finished(
      {std::move(table), findings.cell_errors, read_memo(opener, file)}, *finish, file.name());
  refuse_unless_unchecked(finished.doubt, options);
  findings.coarse = std::move(finished.coarse);
  return {std::move(findings),
          std::move(finished.table),
          doubt ? doubt : finished.doubt,
          finished.is_state,
          std::move(finished.memo),
          finish->fit ? std::nullopt : std::optional(finish->rounds - 1 - finish->round)};
}

}  // namespace hetool::runtime
