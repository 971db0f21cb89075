#include "csv/column_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "csv/text_decoder.h"

namespace hetool::csv {
namespace {

constexpr std::size_t kListedItems = 8;

}  // namespace

// Looking past apostrophes gives a name such as '=a one more, so that it reads back unchanged.
bool needs_guard(std::string_view name) {
  const std::size_t first = name.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos && name.find_first_of("=+-@") == first;
}

bool needs_quotes(std::string_view text) {
  return text.find_first_of(",;|\t\"\r\n") != std::string_view::npos || text.starts_with(' ') ||
         text.ends_with(' ') || starts_with_signature(text);
}

std::string cell_of(std::string_view name) {
  const bool quoted = needs_quotes(name);
  std::string cell;
  if (quoted) cell += '"';
  if (needs_guard(name)) cell += '\'';
  for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
  if (quoted) cell += '"';
  return cell;
}

std::string name_in(std::string_view cell) {
  if (cell.starts_with('\'') && needs_guard(cell)) cell.remove_prefix(1);
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  std::string name;
  while (!cell.empty()) {
    const bool is_no_break = cell.starts_with(kNoBreakSpace);
    name += is_no_break || cell[0] == '\n' ? ' ' : cell[0];
    cell.remove_prefix(is_no_break ? kNoBreakSpace.size() : 1);
  }
  return name;
}

std::optional<ColumnRequest> find_request(std::string_view name, const TableOptions& options) {
  const auto matches = [name](std::string_view other) { return names_match(name, other); };
  const auto declared = std::ranges::find_if(options.declared, matches, &ColumnSpec::name);
  const auto expected = std::ranges::find_if(options.expected, matches, &ColumnSpec::name);
  const bool is_declared = declared != options.declared.end();
  if (expected != options.expected.end())
    return ColumnRequest{expected->name, is_declared ? declared->type : expected->type};
  if (is_declared) return ColumnRequest{declared->name, declared->type};
  for (const std::vector<std::string>* names : {&options.untyped, &options.kept})
    if (const auto found = std::ranges::find_if(*names, matches); found != names->end())
      return ColumnRequest{*found, options.default_type};
  return std::nullopt;
}

std::string short_list(const std::vector<std::string>& items) {
  const std::size_t listed = std::min(items.size(), kListedItems);
  const std::string list = fmt::format("{}", fmt::join(items.begin(), items.begin() + listed, ", "));
  return listed == items.size() ? list : fmt::format("{} and {} more", list, items.size() - listed);
}

}  // namespace hetool::csv
