#pragma once

#include <deque>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "csv/text_decoder.h"

namespace hetool::csv {

/// Room for the most columns of the widest type.
constexpr std::size_t kMaxLineBytes = std::size_t{8} << 20;
constexpr std::size_t kLookAheadLines = 100;

/// Cuts a text stream into lines of UTF-8, whatever its encoding and line ends.
class LineReader {
 public:
  LineReader(std::istream& input, const std::string& name, const std::string& encoding);

  /// The next line without its end, valid until the next call.
  [[nodiscard]] std::optional<std::string_view> next();
  /// The number of the line that `next` gave last, counted from 1.
  [[nodiscard]] std::size_t number() const { return lines_read_ - ahead_.size(); }
  /// The lines that `next` gives next: `kLookAheadLines` of them, or fewer if they are very long.
  [[nodiscard]] const std::deque<SecretText>& look_ahead();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Error error_at(std::size_t line, std::string_view problem, std::string hint) const;

 private:
  [[nodiscard]] bool read_line();
  [[nodiscard]] bool has_text();
  void take_line_end();

  std::string name_;
  TextDecoder decoder_;
  std::string_view unread_;
  SecretText line_;
  std::deque<SecretText> ahead_;
  std::size_t lines_read_ = 0;
  /// Line ends already taken from the stream, each of which closes an empty line.
  std::size_t empty_lines_due_ = 0;
};

}  // namespace hetool::csv
