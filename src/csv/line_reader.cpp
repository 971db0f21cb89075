#include "csv/line_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/utf8.h"

namespace hetool::csv {
namespace {

constexpr std::size_t kLookAheadBytes = std::size_t{4} << 20;
constexpr char kDosEndOfFile = '\x1a';

constexpr auto is_control = [](char letter) {
  return static_cast<unsigned char>(letter) < ' ' && letter != '\t' && letter != '\v' && letter != '\f';
};

}  // namespace

LineReader::LineReader(std::istream& input, const std::string& name, const std::string& encoding)
    : name_(name), decoder_(input, name, encoding) {}

std::optional<std::string_view> LineReader::next() {
  if (!ahead_.empty()) {
    line_ = std::move(ahead_.front());
    ahead_.pop_front();
  } else if (!read_line()) {
    return std::nullopt;
  }
  return view_of(line_);
}

const std::deque<SecretText>& LineReader::look_ahead() {
  std::size_t bytes = 0;
  for (const SecretText& line : ahead_) bytes += line.size();
  while (ahead_.size() < kLookAheadLines && bytes < kLookAheadBytes && read_line()) {
    bytes += line_.size();
    ahead_.push_back(line_);
  }
  return ahead_;
}

Error LineReader::error_at(std::size_t line, std::string_view problem, std::string hint) const {
  return {ExitCode::bad_input, fmt::format("{}:{}: {}", name_, line, problem), std::move(hint)};
}

bool LineReader::has_text() {
  if (unread_.empty()) unread_ = decoder_.next();
  return !unread_.empty();
}

bool LineReader::read_line() {
  line_.clear();
  if (empty_lines_due_ > 0) {
    --empty_lines_due_;
    ++lines_read_;
    return true;
  }
  if (!has_text()) return false;
  ++lines_read_;
  while (has_text()) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if(unread_, is_control) - unread_.begin());
    if (line_.size() + length > kMaxLineBytes)
      throw error_at(lines_read_, fmt::format("the line is longer than the limit of {} bytes", kMaxLineBytes),
                     "a table has one row on each line");
    append(line_, unread_.substr(0, length));
    unread_.remove_prefix(length);
    if (!unread_.empty()) {
      take_line_end();
      break;
    }
  }
  // Files that were joined have a mark in their middle too.
  if (view_of(line_).starts_with(kByteOrderMark))
    line_.erase(line_.begin(), line_.begin() + kByteOrderMark.size());
  return true;
}

void LineReader::take_line_end() {
  const auto take = [this](char wanted) {
    const bool found = has_text() && unread_.front() == wanted;
    if (found) unread_.remove_prefix(1);
    return found;
  };
  // CR CR LF is one line end: it is what CRLF becomes when Windows translates it a second time.
  std::size_t returns = 0;
  while (take('\r')) ++returns;
  if (take('\n')) return;
  if (returns > 0) {
    empty_lines_due_ = returns - 1;
    return;
  }
  if (take(kDosEndOfFile) && !has_text()) return;
  throw error_at(lines_read_, "expected a table in text, found binary data", kEncodingHint);
}

}  // namespace hetool::csv
