#include "runtime/origins.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

namespace hetool::runtime {
namespace {

using Files = std::vector<const format::ContainerReader*>;

std::vector<Digest> row_origins(const format::ContainerReader& table) {
  const format::Header& header = table.header();
  return header.origins.rows.empty() ? std::vector{header.content_id} : header.origins.rows;
}

/// A header has room for only so many. Past that, the tables themselves are the origins.
format::Origins joined_origins(const Files& tables) {
  std::set<Digest> rows;
  std::set<Digest> unsure;
  for (const format::ContainerReader* table : tables) {
    std::ranges::copy(row_origins(*table), std::inserter(rows, rows.end()));
    std::ranges::copy(table->header().origins.rows_or_constants, std::inserter(unsure, unsure.end()));
  }
  if (rows.size() > format::kMaxSegments) {
    rows.clear();
    for (const format::ContainerReader* table : tables) rows.insert(table->header().content_id);
  }
  if (unsure.size() > format::kMaxSegments) unsure.clear();
  return {{rows.begin(), rows.end()}, {unsure.begin(), unsure.end()}};
}

void refuse_repeats(const Files& tables) {
  std::map<Digest, const format::ContainerReader*> holders;
  const auto require_alone = [&holders](const Digest& origin, const format::ContainerReader* table) {
    if (const auto holder = holders.find(origin); holder != holders.end() && holder->second != table)
      throw Error(
          ExitCode::bad_input,
          fmt::format("{} and {} come from the same encrypted rows, which would count twice",
                      holder->second->name(), table->name()),
          "give each table once; if they are different results on the same rows, pass --allow-repeats");
  };
  for (const format::ContainerReader* table : tables)
    for (const Digest& origin : row_origins(*table)) {
      require_alone(origin, table);
      holders.emplace(origin, table);
    }
  // Many results may share a constant.
  for (const format::ContainerReader* table : tables)
    for (const Digest& origin : table->header().origins.rows_or_constants) require_alone(origin, table);
}

}  // namespace

format::Origins origins_of_result(const compile::Binding& binding, const std::vector<engine::Input>& inputs,
                                  const Digest& content_id) {
  Files with_rows;
  Files single_rows;
  for (const std::size_t source : binding.sources)
    if (const format::ContainerReader* file = inputs[source].encrypted())
      (file->header().rows() > 1 || file->header().rows_skipped || binding.sources.size() == 1 ? with_rows
                                                                                               : single_rows)
          .push_back(file);
  if (!with_rows.empty()) return joined_origins(with_rows);
  // The rows are those of a public table.
  if (binding.rows > 1) return {};

  // Nothing tells which of these gives the row, so it is their combination that may not come twice.
  format::Origins origins = joined_origins(single_rows);
  Hasher combination;
  for (const Digest& origin : origins.rows) combination.add_bytes(origin);
  if (origins.rows_or_constants.size() + origins.rows.size() <= format::kMaxSegments)
    std::ranges::copy(origins.rows, std::back_inserter(origins.rows_or_constants));
  origins.rows = {single_rows.size() == binding.sources.size() ? combination.finish() : content_id};
  return origins;
}

format::Origins origins_of_stack(const std::vector<format::ContainerReader>& tables, bool allows_repeats) {
  Files files;
  files.reserve(tables.size());
  for (const format::ContainerReader& table : tables) files.push_back(&table);
  if (!allows_repeats) refuse_repeats(files);
  return joined_origins(files);
}

}  // namespace hetool::runtime
