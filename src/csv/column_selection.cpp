#include "csv/column_selection.h"

#include <fmt/format.h>

#include <algorithm>

#include "csv/column_names.h"

namespace hetool::csv {
namespace {

constexpr std::size_t kLongestLabel = 40;

bool holds_long_hex(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdefABCDEF";
  for (std::size_t at = 0; at + 8 <= text.size(); ++at)
    if (text.substr(at, 8).find_first_not_of(kHex) == std::string_view::npos) return true;
  return false;
}

/// A line taken for the header by mistake may hold a key, which must not reach a log.
std::string label_of(std::string_view name, std::size_t index) {
  if (name.size() > kLongestLabel || holds_long_hex(name)) return fmt::format("column {}", index + 1);
  return fmt::format("\"{}\"", name);
}

std::string ascii_letters_of(std::string name) {
  std::erase_if(name, [](unsigned char byte) { return byte >= 0x80; });
  return name;
}

/// Whether a name with bad bytes could be one that is asked for, in its right encoding.
bool may_be_wanted(const std::string& name, const TableOptions& options) {
  std::vector<std::string> wanted = options.input_names();
  wanted.insert(wanted.end(), options.kept.begin(), options.kept.end());
  for (const ColumnSpec& spec : options.declared) wanted.push_back(spec.name);
  return std::ranges::any_of(wanted, [letters = ascii_letters_of(name)](const std::string& other) {
    return names_match(letters, ascii_letters_of(other)) && letters.size() < other.size();
  });
}

Error no_wanted_column(const ColumnSelection& selection, const Record& first, const LineReader& lines,
                       const TableOptions& options) {
  std::vector<std::string> wanted = options.input_names();
  for (std::string& name : wanted) name = fmt::format("\"{}\"", name);
  return lines.error_at(
      first.line(),
      fmt::format("expected one of the circuit's inputs ({}), found {}", short_list(wanted),
                  short_list(selection.left_out)),
      std::ranges::any_of(selection.left_out, has_bad_bytes) ? kEncodingHint
      : !options.has_header()
          ? "add a first line with the circuit's names, and leave out --header none"
          : "name the columns as the circuit does, with commas, semicolons, tabs or | between them; if the "
            "names are on another line, pass --header LINE");
}

}  // namespace

ColumnSelection select_columns(const Record& first, const LineReader& lines, const TableOptions& options,
                               const std::set<std::size_t>& text_columns) {
  const bool has_circuit = !options.input_names().empty() && !options.takes_numbers;
  ColumnSelection selection{first.width(), first.cell_count()};
  const auto refusal = [&](std::string_view problem, const char* hint) {
    return lines.error_at(first.line(), problem, hint);
  };
  for (std::size_t index = 0; index < selection.width; ++index) {
    const std::string name = options.has_header() ? name_in(first[index]) : fmt::format("c{}", index + 1);
    if (name.empty()) {
      selection.unnamed.push_back(index);
      continue;
    }
    const std::optional<ColumnRequest> request = find_request(name, options);
    const bool is_used = request || (!has_circuit && !text_columns.contains(index));
    if (has_bad_bytes(name) && (is_used || may_be_wanted(name, options)))
      throw refusal(
          fmt::format("column {}: expected a name, found bytes that are no text in this encoding", index + 1),
          kEncodingHint);
    if (!is_used) {
      (has_circuit ? selection.left_out : selection.text).push_back(label_of(name, index));
      continue;
    }
    if (name.size() > kMaxNameBytes)
      throw refusal(fmt::format("column {}: expected a name of at most {} bytes, found {}", index + 1,
                                kMaxNameBytes, name.size()),
                    "shorten the name, or give the header's line with --header LINE");

    ColumnRequest column = request.value_or(ColumnRequest{name, options.default_type});
    if (names_match(name, options.label) &&
        (!column.type || (text_columns.contains(index) && column.type->is_number())))
      column.type = ColumnType{};
    if (!column.type)
      throw refusal(fmt::format("no type is given for {}", label_of(name, index)),
                    "give it one with --column NAME:TYPE, or give all other columns one with --type "
                    "TYPE or --fit-ranges");
    if (column.type->is_fraction())
      throw refusal(fmt::format("{} has the type fraction, which only results have", label_of(name, index)),
                    "give it a type uN or iN");
    const auto twin = std::ranges::find_if(
        selection.used, [&name](const UsedColumn& used) { return names_match(used.spec.name, name); });
    if (twin != selection.used.end())
      throw refusal(fmt::format("the name {} matches two columns, {} and {}", label_of(column.name, index),
                                twin->index + 1, index + 1),
                    "rename one of them; case does not count, and a space matches an underscore");
    selection.used.push_back({index, {std::string(column.name), *column.type}});
  }
  if (selection.used.empty() && options.takes_numbers)
    throw refusal("expected a column of numbers, found only text",
                  "if the names are on another line, pass --header LINE");
  if (selection.used.empty()) throw no_wanted_column(selection, first, lines, options);
  return selection;
}

}  // namespace hetool::csv
