#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "circuit/column.h"
#include "circuit/program/syntax.h"

namespace hetool::program {
namespace {

using Kind = Expression::Kind;

constexpr const char* kGrammar =
    "write OUT = EXPR; ... with columns, whole numbers, +, -, *, pow(x, K) and parentheses";

bool is_word_byte(unsigned char byte) {
  return std::isalnum(byte) != 0 || byte == '_' || byte == '.' || byte >= 0x80;
}

/// Recursive descent. A token is a word, which is a name or a number, or any other single byte.
class Parser {
 public:
  explicit Parser(const Program& program) : program_(program), text_(program.text) { advance(); }

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    for (;;) {
      while (take(";") || take("\n")) continue;
      if (token_.empty()) break;
      all.push_back(statement());
      if (!token_.empty() && token_ != ";" && token_ != "\n")
        fail("+, -, * or the end of the statement", token_ == "^" ? "a power is pow(x, K)" : kGrammar);
    }
    if (std::ranges::none_of(all, &Statement::is_output)) fail("an output");
    return all;
  }

 private:
  void advance() {
    offset_ += token_.size();
    // Within parentheses a statement goes on past the end of a line.
    const std::string_view blanks = parentheses_ > 0 ? " \t\r\n" : " \t\r";
    for (;;) {
      offset_ = std::min(text_.find_first_not_of(blanks, offset_), text_.size());
      if (!text_.substr(offset_).starts_with('#')) break;
      offset_ = text_.find('\n', offset_);
    }
    const std::string_view rest = text_.substr(offset_);
    token_ =
        rest.substr(0, std::max<std::size_t>(1, std::ranges::find_if_not(rest, is_word_byte) - rest.begin()));
  }

  bool take(std::string_view token) {
    if (token_ != token) return false;
    if (token == "(") ++parentheses_;
    if (token == ")") --parentheses_;
    advance();
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail(fmt::format("\"{}\"", token));
  }

  [[noreturn]] void fail(const std::string& expected, const std::string& hint = kGrammar) const {
    const std::string found = token_.empty() || token_ == "\n" ? "the end of the line"
                              : token_.size() > 40 || std::iscntrl(static_cast<unsigned char>(token_[0])) != 0
                                  ? "something else"
                                  : fmt::format("\"{}\"", token_);
    throw program_.error_at(offset_, fmt::format("expected {}, found {}", expected, found), hint);
  }

  [[nodiscard]] bool at_number() const {
    return !token_.empty() && std::isdigit(static_cast<unsigned char>(token_[0])) != 0;
  }

  std::string name(const std::string& expected) {
    if (token_.empty() || at_number() || token_[0] == '.' || !is_word_byte(token_[0])) fail(expected);
    if (token_.size() > kMaxNameBytes) fail(fmt::format("a name of at most {} bytes", kMaxNameBytes));
    std::string word(token_);
    advance();
    return word;
  }

  mpz_class number() {
    const bool hex = token_.starts_with("0x") || token_.starts_with("0X");
    mpz_class value;
    if (!at_number() || value.set_str(std::string(token_.substr(hex ? 2 : 0)), hex ? 16 : 10) != 0)
      fail("a whole number");
    if (mpz_sizeinbase(value.get_mpz_t(), 2) > kMaxWorkingBits)
      fail(fmt::format("a number of at most {} bits", kMaxWorkingBits));
    advance();
    return value;
  }

  Statement statement() {
    Statement result{.is_output = !take("let")};
    result.offset = offset_;
    result.name = name("the name of a result");
    expect("=");
    result.value = sum();
    return result;
  }

  static Expression unless_single(Expression list) {
    return list.operands.size() == 1 ? std::move(list.operands[0]) : std::move(list);
  }

  static Expression negated(Expression operand) {
    Expression negation{Kind::negation, operand.offset};
    negation.operands.push_back(std::move(operand));
    return negation;
  }

  Expression sum() {
    Expression list{Kind::sum, offset_};
    list.operands.push_back(product());
    while (token_ == "+" || token_ == "-") {
      const bool minus = token_ == "-";
      advance();
      list.operands.push_back(minus ? negated(product()) : product());
    }
    return unless_single(std::move(list));
  }

  Expression product() {
    Expression list{Kind::product, offset_};
    do list.operands.push_back(signed_factor());
    while (take("*"));
    return unless_single(std::move(list));
  }

  Expression signed_factor() {
    bool negative = false;
    while (take("-")) negative = !negative;
    return negative ? negated(factor()) : factor();
  }

  Expression factor() {
    if (parentheses_ > kMaxNesting) fail(fmt::format("at most {} nested parentheses", kMaxNesting));
    Expression result{Kind::number, offset_};
    if (at_number()) {
      result.number = number();
    } else if (take("(")) {
      result = sum();
      expect(")");
    } else {
      result.kind = Kind::name;
      result.name = name("a column, a number or \"(\"");
      if (take("(")) read_call(result);
    }
    return result;
  }

  void read_call(Expression& call) {
    if (call.name != "pow")
      throw program_.error_at(call.offset, fmt::format("there is no function \"{}\"", call.name), kGrammar);
    call.kind = Kind::power;
    call.operands.push_back(sum());
    expect(",");
    call.number = number();
    expect(")");
  }

  const Program& program_;
  std::string_view text_;
  std::size_t offset_ = 0;
  /// Empty at the end of the text.
  std::string_view token_;
  std::size_t parentheses_ = 0;
};

}  // namespace

Program parse(std::string origin, std::string text) {
  Program program{std::move(origin), std::move(text)};
  program.statements = Parser(program).statements();
  return program;
}

}  // namespace hetool::program
