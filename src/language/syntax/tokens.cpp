#include "language/syntax/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/utf8.h"

namespace hetool::language {
namespace {

constexpr std::array<std::string_view, 10> kPairs{"//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "**"};
constexpr std::size_t kLongestEcho = 40;

/// For what people write from habit.
constexpr std::array<std::pair<std::string_view, const char*>, 8> kHints{{
    {"//", "a comment begins with #"},
    {"**", "a power is pow(x, K)"},
    {"=", "equality is =="},
    {"and", "write &&"},
    {"or", "write ||"},
    {"'", "a word of an enum stands in double quotes"},
    {"\"", "close the quotes on the same line"},
    {"`", "close the quotes on the same line"},
}};
constexpr const char* kGrammar =
    "the statements are \"input NAME: TYPE\", \"let NAME = EXPR\" and \"output NAME = EXPR\"";

bool is_word_byte(unsigned char byte) {
  return std::isalnum(byte) != 0 || byte == '_' || byte == '.' || byte >= 0x80;
}

bool is_control(unsigned char byte) { return byte < ' '; }

bool starts_number(std::string_view text) {
  if (text.starts_with('.')) text.remove_prefix(1);
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) != 0;
}

bool is_hex_number(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

std::size_t word_length(std::string_view text) {
  return std::ranges::find_if_not(text, is_word_byte) - text.begin();
}

std::size_t token_length(std::string_view rest) {
  if (std::ranges::count(kPairs, rest.substr(0, 2)) > 0) return 2;
  if (rest.starts_with('"') || rest.starts_with('`')) {
    const std::size_t end = rest.find(rest[0], 1);
    return end != std::string_view::npos && std::ranges::none_of(rest.substr(0, end), is_control) ? end + 1
                                                                                                  : 1;
  }
  const std::size_t length = std::max<std::size_t>(1, word_length(rest));
  const bool has_signed_exponent = starts_number(rest) && !is_hex_number(rest) && length < rest.size() &&
                                   std::tolower(rest[length - 1]) == 'e' &&
                                   (rest[length] == '-' || rest[length] == '+');
  return has_signed_exponent ? length + 1 + word_length(rest.substr(length + 1)) : length;
}

}  // namespace

Tokens::Tokens(const Query& query)
    : query_(&query),
      text_(query.text),
      offset_(text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0) {
  advance();
}

bool Tokens::at_number() const { return starts_number(token_); }

bool Tokens::at_decimal() const {
  return at_number() && !is_hex_number(token_) && token_.find_first_of(".eE") != std::string_view::npos;
}

bool Tokens::at_name() const {
  if (token_.starts_with('`')) return token_.size() > 2;
  return !token_.empty() && !at_number() && token_[0] != '.' && is_word_byte(token_[0]);
}

void Tokens::advance() {
  if (token_ == "(") ++parentheses_;
  if (token_ == ")") --parentheses_;
  offset_ += token_.size();
  const std::string_view blanks = parentheses_ > 0 ? " \t\r\n" : " \t\r";
  for (;;) {
    offset_ = std::min(text_.find_first_not_of(blanks, offset_), text_.size());
    if (!text_.substr(offset_).starts_with('#')) break;
    offset_ = text_.find('\n', offset_);
  }
  token_ = text_.substr(offset_, token_length(text_.substr(offset_)));
}

bool Tokens::take(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

bool Tokens::take_leading(std::string_view token) {
  if (!take(token)) return false;
  // A statement on the next line is no operand: the mistake is then at the end of this one.
  Tokens ahead = *this;
  while (ahead.take("\n")) continue;
  const std::string_view next = ahead.token_;
  if (!next.empty() && next != "input" && next != "let" && next != "output") *this = ahead;
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!(token == ")" ? take(token) : take_leading(token))) fail(fmt::format("\"{}\"", token));
}

std::string Tokens::name(const std::string& expected) {
  if (!at_name()) fail(expected);
  const std::string_view name = token_.starts_with('`') ? token_.substr(1, token_.size() - 2) : token_;
  if (name.size() > kMaxNameBytes || !is_utf8(name))
    fail(fmt::format("a name of at most {} bytes of UTF-8", kMaxNameBytes),
         "shorten it, or save the program as UTF-8");
  advance();
  return std::string(name);
}

mpz_class Tokens::number() {
  const bool hex = is_hex_number(token_);
  mpz_class value;
  if (!at_number() || value.set_str(std::string(token_.substr(hex ? 2 : 0)), hex ? 16 : 10) != 0)
    fail("a whole number", "write it in decimal, or in hex after 0x");
  if (mpz_sizeinbase(value.get_mpz_t(), 2) > kMaxWorkingBits)
    fail(fmt::format("a number of at most {} bits", kMaxWorkingBits), "write a smaller one");
  advance();
  return value;
}

Decimal Tokens::decimal() {
  const std::optional<Decimal> value = Decimal::parse(token_);
  if (!value) fail("a number", "write it as 0.5 or 1e-3");
  advance();
  return *value;
}

std::string Tokens::type() {
  if (!at_name()) fail("a type, such as u16");
  std::string type(token_);
  advance();
  if (token_ != "[") return take("?") ? type + "?" : type;
  const std::size_t end = text_.find(']', offset_);
  if (end == std::string_view::npos)
    throw query_->error_at(offset_, "this bracket is not closed", "for example enum[sales,support]");
  token_ = text_.substr(offset_, end + 1 - offset_);
  type += token_;
  advance();
  return take("?") ? type + "?" : type;
}

void Tokens::fail(const std::string& expected, const std::string& hint) const {
  std::string found = fmt::format("\"{}\"", token_);
  if (token_.size() > kLongestEcho || std::ranges::any_of(token_, is_control) || !is_utf8(token_))
    found = "something else";
  if (token_.empty() || token_ == "\n") found = "the end of the line";
  const auto* habit =
      std::ranges::find_if(kHints, [this](const auto& entry) { return entry.first == token_; });
  throw query_->error_at(offset_, fmt::format("expected {}, found {}", expected, found),
                         !hint.empty()           ? hint
                         : habit != kHints.end() ? habit->second
                                                 : kGrammar);
}

}  // namespace hetool::language
