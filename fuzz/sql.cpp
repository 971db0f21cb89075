#include "language/sql/sql.h"

#include "language/analysis/analysis.h"
#include "language/finish/finishing.h"
#include "language/interpret/interpreter.h"
#include "properties.h"
#include "targets.h"

namespace hetool::fuzz {
namespace {

constexpr std::size_t kQueryRows = 3;

/// Runs the first round on rows of zeros, through the text that a result would hold.
Table first_round(const language::Query& query, const std::vector<language::sql::TableSchema>& tables) {
  const auto find_column = [&tables](const std::string& name, const std::optional<ColumnType>& /*declared*/) {
    for (const language::sql::TableSchema& table : tables)
      for (const ColumnSpec& column : table.columns)
        if (name == table.name + "." + column.name) return language::InputColumn{{name, column.type}};
    throw std::logic_error("a query reads only the columns of its tables");
  };
  const language::Analysis analysis = language::analyse(query, {find_column, {kQueryRows, kQueryRows}, 0});
  const Table rows = blank_table(specs_of(analysis.inputs), kQueryRows);
  const Table opened = language::Interpreter(analysis, inputs_from(rows), kQueryRows).outputs();
  const std::string text = analysis.finish.value().to_json();
  const auto finish = unless_refused([&] { return language::Finish::from_json(text, "result"); });
  ensure(finish && finish->to_json() == text, "a finish reads back as it was written");
  return language::finished({opened}, finish.value(), "result").table;
}

}  // namespace

/// The first line is the schema.
void check_sql(std::string_view bytes) {
  const std::size_t end = std::min(bytes.find('\n'), bytes.size());
  const auto tables = unless_refused(
      [&] { return language::sql::read_schema("schema.sql", std::string(bytes.substr(0, end))); });
  if (!tables) return;
  const auto queries = unless_refused(
      [&] { return language::sql::translate("query.sql", std::string(bytes.substr(end)), *tables); });
  if (!queries) return;
  for (const language::sql::Translation& translation : *queries)
    static_cast<void>(unless_refused([&] { return first_round(translation.query, *tables); }));
}

}  // namespace hetool::fuzz
