#pragma once

#include <string_view>
#include <vector>

#include "csv/line_reader.h"

namespace hetool::csv {

constexpr std::size_t kMaxCellBytes = std::size_t{1} << 17;

/// Drops white space, no-break and zero-width spaces included, from both ends.
[[nodiscard]] std::string_view trim(std::string_view text);

/// One row's cells, split as in RFC 4180 and trimmed. A quoted cell may go on over several lines.
class Record {
 public:
  enum class Flaw { none, open_quote, text_after_quote, long_cell, long_row, too_many_cells };

  explicit Record(char separator) : separator_(separator) {}

  /// Splits `line`. While the flaw is `open_quote`, the lines that follow belong to `resume`.
  void start(std::string_view line, std::size_t number);
  void resume(std::string_view line);

  /// Takes the next record from `lines` and refuses a flawed one. False at the end.
  [[nodiscard]] bool read(LineReader& lines);
  /// The number of its first line.
  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] Flaw flaw() const { return flaw_; }
  /// The number of cells up to the last one that is not empty; 0 for a blank row.
  [[nodiscard]] std::size_t width() const { return cells_.size(); }
  /// With the empty ones at the end.
  [[nodiscard]] std::size_t cell_count() const { return cell_index_; }
  [[nodiscard]] bool starts_with_quote() const { return starts_with_quote_; }
  [[nodiscard]] bool has_quotes() const { return has_quotes_; }
  /// Cells past `width()` are empty.
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    if (index >= cells_.size()) return {};
    return {text_.data() + cells_[index].offset, cells_[index].size};
  }

 private:
  struct Span {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  void split(std::string_view rest, bool quoted);
  [[nodiscard]] bool take_quoted(std::string_view& rest);
  void take(std::string_view text);
  void close_cell();
  [[nodiscard]] Error refusal(const LineReader& lines) const;

  char separator_;
  SecretText text_;
  std::vector<Span> cells_;
  std::size_t cell_index_ = 0;
  std::size_t cell_offset_ = 0;
  std::size_t line_ = 0;
  bool has_quotes_ = false;
  bool starts_with_quote_ = false;
  Flaw flaw_ = Flaw::none;
};

/// The first that is not blank. It refuses a file that has none.
[[nodiscard]] Record first_record(LineReader& lines, char separator);

}  // namespace hetool::csv
