#include "sql_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <sstream>

#include "base/log.h"
#include "base/utf8.h"
#include "csv/type_guesser.h"
#include "os/input_file.h"

namespace hetool::cli {
namespace {

using language::sql::TableSchema;

constexpr std::size_t kMostUntypedBytes = std::size_t{16} << 20;

std::vector<ColumnSpec> columns_of(const engine::Input& input) {
  return input.encrypted() != nullptr ? specs_of(input.encrypted()->header().columns)
                                      : specs_of(std::get<Table>(input.content).columns);
}

/// An encrypted file may have any name, but its columns tell which table it is.
std::string name_of_input(const engine::Input& input, const Tables& schema) {
  if (!input.label.empty()) return input.label;
  const std::vector<ColumnSpec> columns = columns_of(input);
  const auto has_them = [&columns](const TableSchema& table) {
    return std::ranges::is_permutation(table.columns, columns);
  };
  if (!input.is_public && std::ranges::count_if(schema, has_them) == 1)
    return std::ranges::find_if(schema, has_them)->name;
  return table_name_of(input.file);
}

Table read_untyped_table(const std::string& path, csv::TableOptions options) {
  os::InputFile file(path);
  const std::string text = file.read_start(kMostUntypedBytes + 1);
  if (text.size() > kMostUntypedBytes)
    throw Error(ExitCode::bad_input, fmt::format("{}: a public table of a query has at most {} bytes",
                                                 file.name(), kMostUntypedBytes));
  csv::TypeGuesser guesser;
  std::istringstream once(text);
  guesser.observe(once, file.name(), options);
  for (const csv::TypeGuesser::Guess& guess : guesser.close_types())
    if (guess.type) options.expected.push_back({guess.name, *guess.type});
  std::istringstream again(text);
  return csv::read_table(again, file.name(), options);
}

}  // namespace

bool names_sql(const std::string& path) { return fold_name(path).ends_with(".sql"); }

SqlText read_sql(const std::string& path) {
  os::InputFile file(path);
  if (format::is_container(file))
    throw Error(ExitCode::bad_input, file.name() + ": expected SQL, found a key or an encrypted table");
  // One byte past the limit is enough to refuse it.
  return {file.name(), file.read_start(language::sql::kMaxSqlBytes + 1)};
}

Tables tables_of(const Parameters& parameters) {
  const std::string& text = parameters.schema().sql;
  return text.empty() ? Tables() : language::sql::read_schema("the schema of the keys", text);
}

std::string table_name_of(const std::string& path) {
  std::string name = path == os::kStandardStream ? "input" : fold_name(std::filesystem::path(path).stem());
  const bool is_text = is_utf8(name);
  std::ranges::replace_if(
      name, [is_text](unsigned char byte) { return byte < 0x80 ? std::isalnum(byte) == 0 : !is_text; }, '_');
  return name;
}

const TableSchema* find_table(const Tables& schema, const std::string& name) {
  const auto found = std::ranges::find_if(
      schema, [&name](const TableSchema& table) { return names_match(table.name, name); });
  return found == schema.end() ? nullptr : &*found;
}

const TableSchema& table_in(const Tables& schema, const std::string& name, const std::string& path) {
  if (const TableSchema* table = find_table(schema, name.empty() ? table_name_of(path) : name)) return *table;
  if (name.empty() && schema.size() == 1) return schema[0];
  std::string names;
  for (const TableSchema& table : schema) names += (names.empty() ? "" : ", ") + table.name;
  throw Error(
      ExitCode::bad_input,
      fmt::format("{}: expected one of the schema's tables ({}), found \"{}\"", path,
                  names.empty() ? "there is no schema" : names, name.empty() ? table_name_of(path) : name),
      "say which it is: with --table NAME to encrypt, or as NAME=FILE to eval");
}

void require_all_columns(const TableSchema& table, const std::vector<ColumnSpec>& found,
                         const std::string& path) {
  for (const ColumnSpec& column : table.columns)
    if (std::ranges::count(found, column.name, &ColumnSpec::name) == 0)
      throw Error(
          ExitCode::bad_input,
          fmt::format("{}: has no column \"{}\", which the table {} has", path, column.name, table.name),
          "check its header line");
}

TableSchema describe_input(const engine::Input& input, const Tables& schema) {
  const auto* rows = std::get_if<Table>(&input.content);
  TableSchema table{input.label,
                    columns_of(input),
                    {},
                    (rows != nullptr ? rows->rows : input.encrypted()->header().rows()) > 1,
                    input.is_public ? rows : nullptr};
  if (const TableSchema* declared = find_table(schema, input.label)) {
    table.bigints = declared->bigints;
    // `*` follows the schema, and not the file.
    if (!input.is_public && std::ranges::is_permutation(declared->columns, table.columns))
      table.columns = declared->columns;
  }
  return table;
}

engine::Input read_by_schema(const InputName& name, const Tables& schema, const TableArguments& reading) {
  const auto& [label, path, is_public] = name;
  if (!is_public && schema.empty())
    throw Error(ExitCode::bad_input, path + ": a query needs the types of its tables",
                "add --schema FILE; hetool schema proposes one");
  const std::string own_name = label.empty() ? table_name_of(path) : label;
  const TableSchema* table = is_public ? find_table(schema, own_name) : &table_in(schema, label, path);
  if (table == nullptr)
    return {path, own_name, read_untyped_table(path, table_options(reading, {}, 0)), true};
  Table rows = read_table_file(path, table_options(reading, table->columns, 0));
  require_all_columns(*table, specs_of(rows.columns), path);
  return {path, table->name, std::move(rows), is_public};
}

compile::Computation bind_sql(const SqlText& sql, const Tables& schema, std::vector<engine::Input>& inputs) {
  Tables tables;
  for (engine::Input& input : inputs) {
    input.label = name_of_input(input, schema);
    if (find_table(tables, input.label) != nullptr)
      throw Error(ExitCode::bad_input,
                  fmt::format("{} is the table {}, as an earlier file is", input.file, input.label),
                  "put the rows together with hetool merge, or name the files with NAME=FILE");
    tables.push_back(describe_input(input, schema));
  }
  std::vector<language::sql::Translation> queries = language::sql::translate(sql.origin, sql.text, tables);
  if (queries.size() > 1)
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected one query, found {}", sql.origin, queries.size()),
                "give each to an eval of its own");
  for (engine::Input& input : std::exchange(inputs, {})) {
    if (queries[0].encrypted_tables.contains(input.label))
      inputs.push_back(std::move(input));
    else if (!input.is_public)
      logging::info("{}: the query does not read it", input.file);
  }
  return std::move(queries[0].query);
}

}  // namespace hetool::cli
