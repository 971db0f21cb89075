#include "csv/record.h"

#include <fmt/format.h>

#include <array>

#include "table/column.h"

namespace hetool::csv {
namespace {

constexpr std::array<std::string_view, 10> kSpaces{" ",      "\t",     "\n",     "\v",     "\f",
                                                   "\u00a0", "\u2009", "\u200b", "\u202f", "\u3000"};

bool is_visible_ascii(char letter) { return letter > ' ' && letter <= '~'; }

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && !(is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) {
    const std::size_t before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == before) break;
  }
  return text;
}

void Record::start(std::string_view line, std::size_t number) {
  line_ = number;
  text_.clear();
  cells_.clear();
  cell_index_ = 0;
  cell_offset_ = 0;
  has_quotes_ = false;
  starts_with_quote_ = line.starts_with('"');
  flaw_ = Flaw::none;
  split(line, false);
}

void Record::resume(std::string_view line) {
  flaw_ = Flaw::none;
  take("\n");
  split(line, true);
}

bool Record::read(LineReader& lines) {
  std::optional<std::string_view> text = lines.next();
  if (!text) return false;
  start(*text, lines.number());
  while (flaw_ == Flaw::open_quote && (text = lines.next())) resume(*text);
  if (flaw_ != Flaw::none) throw refusal(lines);
  return true;
}

void Record::split(std::string_view rest, bool quoted) {
  for (; flaw_ == Flaw::none; quoted = false) {
    std::string_view piece = rest.substr(0, rest.find(separator_));
    if (!quoted && trim(piece).starts_with('"')) {
      rest.remove_prefix(rest.find('"') + 1);
      quoted = has_quotes_ = true;
    }
    if (quoted) {
      if (!take_quoted(rest)) return;
      piece = rest.substr(0, rest.find(separator_));
      // Being lenient here would let two stray quotes swallow the rows between them.
      if (!trim(piece).empty()) flaw_ = Flaw::text_after_quote;
    } else {
      take(piece);
    }
    close_cell();
    if (piece.size() == rest.size()) return;
    rest.remove_prefix(piece.size() + 1);
  }
}

bool Record::take_quoted(std::string_view& rest) {
  while (flaw_ == Flaw::none) {
    const std::size_t quote = rest.find('"');
    take(rest.substr(0, quote));
    if (flaw_ == Flaw::none && quote == std::string_view::npos) flaw_ = Flaw::open_quote;
    if (flaw_ != Flaw::none) break;
    rest.remove_prefix(quote + 1);
    if (!rest.starts_with('"')) return true;
    take("\"");
    rest.remove_prefix(1);
  }
  return false;
}

void Record::take(std::string_view text) {
  if (text_.size() - cell_offset_ + text.size() > kMaxCellBytes) {
    flaw_ = Flaw::long_cell;
  } else if (text_.size() + text.size() > kMaxLineBytes) {
    flaw_ = Flaw::long_row;
  } else {
    append(text_, text);
  }
}

// Empty cells at the end are only counted: spreadsheets pad rows with thousands of them.
void Record::close_cell() {
  if (flaw_ != Flaw::none) return;
  const std::string_view cell = trim(view_of(text_).substr(cell_offset_));
  if (!cell.empty()) {
    if (cell_index_ >= kMaxColumns) {
      flaw_ = Flaw::too_many_cells;
      return;
    }
    cells_.resize(cell_index_);
    cells_.push_back({static_cast<std::size_t>(cell.data() - text_.data()), cell.size()});
  }
  ++cell_index_;
  cell_offset_ = text_.size();
}

Error Record::refusal(const LineReader& lines) const {
  const std::string quoting = "enclose the whole cell in quotes, and write a quote inside it as \"\"";
  const std::string runaway = "check the separators and look for a quote that is not closed";
  const auto in_cell = [&](std::string_view problem, const std::string& hint) {
    return lines.error_at(line_, fmt::format("cell {}: {}", cell_index_ + 1, problem), hint);
  };
  switch (flaw_) {
    case Flaw::open_quote:
      return in_cell("expected a closing quote, found the end of the file", quoting);
    case Flaw::text_after_quote:
      return in_cell("expected a separator after the closing quote, found text", quoting);
    case Flaw::long_cell:
      return in_cell(fmt::format("longer than the limit of {} bytes", kMaxCellBytes), runaway);
    case Flaw::long_row:
      return in_cell(fmt::format("the row is longer than the limit of {} bytes", kMaxLineBytes), runaway);
    default:
      return in_cell(fmt::format("beyond the limit of {} columns", kMaxColumns),
                     "a table has one row on each line; remove the columns that are not needed");
  }
}

Record first_record(LineReader& lines, char separator) {
  Record record(separator);
  while (record.width() == 0)
    if (!record.read(lines))
      throw Error(ExitCode::bad_input, fmt::format("{}: expected a table, found an empty file", lines.name()),
                  "a table has a line of column names, then one line for each row");
  return record;
}

}  // namespace hetool::csv
