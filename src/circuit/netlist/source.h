#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace hetool::netlist {

using Words = std::vector<std::string_view>;

/// A netlist's bytes, which must outlive it, and the errors that point into them. Lines count from 1.
class Source {
 public:
  Source(std::string name, std::string_view bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Without a byte-order mark.
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  [[nodiscard]] Error error(std::size_t line, std::string_view expected, std::string_view found,
                            std::string_view hint) const;
  [[nodiscard]] Error truncated(std::size_t line, std::string_view expected) const;
  /// For anything that holds state.
  [[nodiscard]] Error sequential(std::size_t line, std::string_view found) const;
  /// `things` is a plural, such as "gates".
  void check_limit(std::size_t line, std::size_t count, std::size_t limit, std::string_view things) const;
  [[nodiscard]] std::size_t number(std::size_t line, std::string_view word, std::string_view meaning,
                                   std::string_view hint) const;
  void append_words(std::size_t line, std::string_view text, Words& words) const;

 private:
  std::string name_;
  std::string_view bytes_;
};

/// Goes through the lines that have words, without their # comments.
class WordReader {
 public:
  enum class Backslash { is_ordinary, joins_lines };

  explicit WordReader(const Source& source, Backslash backslash = Backslash::is_ordinary)
      : source_(source), rest_(source.bytes()), backslash_(backslash) {}

  /// False at the end of the file.
  [[nodiscard]] bool next_line();
  [[nodiscard]] const Words& words() const { return words_; }
  /// Where those words begin, or the last line once the file has ended.
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  const Source& source_;
  std::string_view rest_;
  Backslash backslash_;
  Words words_;
  std::size_t line_ = 1;
  std::size_t lines_taken_ = 0;
};

/// Removes the first line from `text`, and returns it without its LF or CRLF.
[[nodiscard]] std::string_view take_line(std::string_view& text);
[[nodiscard]] bool is_number(std::string_view word);

/// Text from a file as a message may show it: in quotes, short, and in printable ASCII.
[[nodiscard]] std::string quote(std::string_view text);
/// The same for words of one file, with what lies between them.
[[nodiscard]] std::string quote(const Words& words);

}  // namespace hetool::netlist
