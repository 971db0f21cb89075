#pragma once

#include <string>
#include <string_view>

#include "language/query/query.h"

namespace hetool::language {

/// A program's text, one token at a time: a name or number, something in quotes, an operator, or any other
/// single byte. A line end is a token, except within parentheses.
class Tokens {
 public:
  explicit Tokens(const Query& query);

  /// Empty at the end of the text.
  [[nodiscard]] std::string_view current() const { return token_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] bool at_number() const;
  /// At a number with a point or an exponent.
  [[nodiscard]] bool at_decimal() const;
  [[nodiscard]] bool at_name() const;

  void advance();
  /// Advances if the token is this one.
  bool take(std::string_view token);
  /// The same for a token that something has to follow, if only on a later line.
  bool take_leading(std::string_view token);
  void expect(std::string_view token);

  /// Each of these takes what it reads. A name may stand in backquotes.
  [[nodiscard]] std::string name(const std::string& expected);
  [[nodiscard]] mpz_class number();
  [[nodiscard]] Decimal decimal();
  [[nodiscard]] std::string type();

  /// Refuses the current token.
  [[noreturn]] void fail(const std::string& expected, const std::string& hint = {}) const;

 private:
  const Query* query_;
  std::string_view text_;
  std::size_t offset_ = 0;
  std::string_view token_;
  std::size_t parentheses_ = 0;
};

}  // namespace hetool::language
