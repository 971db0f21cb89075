#include "search/chain.h"

#include <fmt/format.h>

#include <algorithm>

namespace hetool::plan {

std::string without_label(const std::string& name) {
  const std::size_t dot = name.find('.');
  return dot == std::string::npos || dot + 1 == name.size() ? name : name.substr(dot + 1);
}

ColumnSpec record_input(const std::string& name, std::optional<ColumnType> type, const Request& request,
                        ParameterSpec& purpose) {
  // A table's own column may have a dot in its name.
  bool is_labelled = true;
  for (const std::string& spelling : {name, without_label(name)})
    for (const ColumnSpec& given : request.columns) {
      if (!names_match(given.name, spelling)) continue;
      is_labelled = is_labelled && spelling != name;
      if (!type) type = given.type;
    }
  if (!type) type = request.type;
  if (!type || type->is_fraction())
    throw Error(ExitCode::bad_input, fmt::format("\"{}\" has no type that a table can have", name),
                fmt::format("declare \"input {0}: u16\", or pass --column {0}:u16 or --type u16", name));
  for (const std::string& spelling : {name, is_labelled ? without_label(name) : name})
    if (std::ranges::none_of(purpose.inputs,
                             [&](const ColumnSpec& input) { return names_match(input.name, spelling); }))
      purpose.inputs.push_back({spelling, *type});
  return {name, *type};
}

Error type_mismatch(const ColumnSpec& wanted, const ColumnType& found, const ParameterSpec& purpose) {
  return {ExitCode::bad_input,
          fmt::format("{} takes \"{}\" as {}, but in the circuits before it that is {}",
                      purpose.circuits.back(), wanted.name, wanted.type.to_string(), found.to_string()),
          "give it the same type in both; circuits that do not feed one another need separate parameters"};
}

}  // namespace hetool::plan
