#pragma once

#include "search/request.h"
#include "sql_tables.h"

/// What `paramgen --schema` asks of the search.
namespace hetool::cli {

/// Fills in the schema and its columns, and returns its tables.
Tables add_schema(search::Request& request, const std::string& path);
/// Adds every round of every query in a file.
void add_queries(search::Request& request, const std::string& path, const Tables& tables);
/// With no query named: the depth and the size of integers that any ordinary one needs.
void ask_for_any_query(search::Request& request, const Tables& tables);

}  // namespace hetool::cli
