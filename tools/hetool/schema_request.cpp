#include "schema_request.h"

#include <algorithm>
#include <bit>

#include "search/chain.h"

namespace hetool::cli {
namespace {

/// Eight conditions are a tree of three levels. Two keys and a value follow, whatever its shape.
constexpr std::size_t kLevelsOfConditions = 5;
constexpr std::size_t kMostFactors = 3;

}  // namespace

Tables add_schema(search::Request& request, const std::string& path) {
  const SqlText sql = read_sql(path);
  Tables tables = language::sql::read_schema(sql.origin, sql.text);
  request.schema = sql.text;
  for (const language::sql::TableSchema& table : tables)
    for (const ColumnSpec& column : table.columns)
      request.columns.insert(request.columns.end(), {column, {table.name + "." + column.name, column.type}});
  return tables;
}

void add_queries(search::Request& request, const std::string& path, const Tables& tables) {
  if (tables.empty())
    throw Error(ExitCode::bad_input, path + ": a query needs the types of its tables",
                "add --schema FILE; hetool schema proposes one");
  const SqlText sql = read_sql(path);
  for (language::sql::Translation& translation : language::sql::translate(sql.origin, sql.text, tables)) {
    std::size_t& round = translation.query.finish.value().round;
    for (std::size_t rounds = 1; round < rounds; ++round) {
      const search::Request alone{
          .circuits = {translation.query}, .columns = request.columns, .schema = request.schema};
      const search::Chain chain = search::follow_chain(alone, {1, request.most_rows()}, 0);
      rounds = chain.jobs[0].finish()->rounds;
      // All the cells of a summary share one ciphertext.
      request.slots = std::max(request.slots, chain.jobs[0].summary_rows());
      request.circuits.emplace_back(translation.query);
    }
  }
}

void ask_for_any_query(search::Request& request, const Tables& tables) {
  std::size_t widest = 1;
  std::size_t largest = 1;
  bool may_be_missing = false;
  for (const language::sql::TableSchema& table : tables)
    for (const auto& [name, type] : table.columns) {
      widest = std::max(widest, type.without_missing().bits);
      may_be_missing = may_be_missing || type.nullable;
      if (type.is_ranged() && type.kind != ColumnType::Kind::date)
        largest = std::max(largest, bit_length(Range::of_values(type).magnitude()));
    }
  // A comparison takes a level for single bits, a tree over those, and a level for its sign.
  request.depth = 2 + std::bit_width(widest - 1) + (may_be_missing ? 1 : 0) + kLevelsOfConditions;
  const std::size_t bits = kMostFactors * largest + std::bit_width(request.most_rows() - 1) + 1;
  request.type = {ColumnType::Kind::signed_integer, std::min(bits, kMaxIntegerBits)};
  request.shards = request.most_shards();
}

}  // namespace hetool::cli
