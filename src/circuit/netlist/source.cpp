#include "circuit/netlist/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/decimal.h"
#include "base/utf8.h"
#include "circuit/netlist/limits.h"

namespace hetool::netlist {
namespace {

constexpr std::string_view kBlanks = " \t\r";
constexpr std::size_t kMaxQuotedBytes = 60;

}  // namespace

Source::Source(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {
  if (bytes_.starts_with(kByteOrderMark)) bytes_.remove_prefix(kByteOrderMark.size());
}

Error Source::error(std::size_t line, std::string_view expected, std::string_view found,
                    std::string_view hint) const {
  return {ExitCode::bad_input, fmt::format("{}:{}: expected {}, found {}", name_, line, expected, found),
          std::string(hint)};
}

Error Source::truncated(std::size_t line, std::string_view expected) const {
  return error(line, expected, "the end of the file", "the file may have been cut short; copy it again");
}

Error Source::sequential(std::size_t line, std::string_view found) const {
  return error(line, "combinational logic", found,
               "a circuit has no clock; unroll the design, or make its state an input and an output");
}

void Source::check_limit(std::size_t line, std::size_t count, std::size_t limit,
                         std::string_view things) const {
  if (count > limit)
    throw error(line, fmt::format("at most {} {}", limit, things), std::to_string(count),
                "split the circuit into smaller parts");
}

std::size_t Source::number(std::size_t line, std::string_view word, std::string_view meaning,
                           std::string_view hint) const {
  const std::optional<Word> value = parse_decimal(word);
  if (!value) throw error(line, meaning, quote(word), hint);
  return *value;
}

void Source::append_words(std::size_t line, std::string_view text, Words& words) const {
  for (std::size_t start = text.find_first_not_of(kBlanks); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kBlanks, start);
    check_limit(line, words.size() + 1, kMaxWordsInLine, "words in a line");
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(kBlanks, end);
  }
}

bool WordReader::next_line() {
  words_.clear();
  while (!rest_.empty()) {
    ++lines_taken_;
    if (words_.empty()) line_ = lines_taken_;
    std::string_view text = take_line(rest_);
    text = text.substr(0, text.find('#'));
    text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
    const bool goes_on = backslash_joins_lines_ && text.ends_with('\\');
    if (goes_on) text.remove_suffix(1);
    source_.append_words(line_, text, words_);
    if (!goes_on && !words_.empty()) break;
  }
  return !words_.empty();
}

Error WordReader::refusal(std::string_view expected, std::string_view hint) const {
  return source_.error(line_, expected, quote(words_), hint);
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

bool is_number(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string quote(std::string_view text) {
  std::string shown = "\"";
  for (const char byte : text.substr(0, kMaxQuotedBytes)) {
    if (byte >= ' ' && byte <= '~')
      shown += byte;
    else
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return shown + (text.size() > kMaxQuotedBytes ? "...\"" : "\"");
}

std::string quote(const Words& words) {
  if (words.empty()) return "an empty line";
  return quote(std::string_view(words.front().begin(), words.back().end()));
}

}  // namespace hetool::netlist
