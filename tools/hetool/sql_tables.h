#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compile/computation.h"
#include "csv/table_reader.h"
#include "engine/input.h"
#include "files.h"
#include "language/sql/sql.h"

/// Which file is which table of a query.
namespace hetool::cli {

using Tables = std::vector<language::sql::TableSchema>;

struct SqlText {
  std::string origin;
  std::string text;
};

[[nodiscard]] bool names_sql(const std::string& path);
[[nodiscard]] SqlText read_sql(const std::string& path);
/// None if they were made without a schema.
[[nodiscard]] Tables tables_of(const Parameters& parameters);

/// The file's stem, as a name that needs no quotes.
[[nodiscard]] std::string table_name_of(const std::string& path);
/// Null if there is none of that name.
[[nodiscard]] const language::sql::TableSchema* find_table(const Tables& schema, const std::string& name);
/// The table that a CSV file holds: that of the given name, or else of its stem, or else the only one.
[[nodiscard]] const language::sql::TableSchema& table_in(const Tables& schema, const std::string& name,
                                                         const std::string& path);
void require_all_columns(const language::sql::TableSchema& table, const std::vector<ColumnSpec>& found,
                         const std::string& path);

/// Reads a table with the types of the schema. A public one that this lacks gets those that its cells
/// suggest.
[[nodiscard]] engine::Input read_by_schema(const InputName& name, const Tables& schema,
                                           const TableArguments& reading);
/// The input has the label of its table.
[[nodiscard]] language::sql::TableSchema describe_input(const engine::Input& input, const Tables& schema);

/// Translates one query. It labels each input with its table, and leaves only those that the query computes
/// on.
[[nodiscard]] compile::Computation bind_sql(const SqlText& sql, const Tables& schema,
                                            std::vector<engine::Input>& inputs);

}  // namespace hetool::cli
