#include "language/syntax/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "language/functions/table.h"
#include "language/syntax/tokens.h"

namespace hetool::language {
namespace {

using ExpressionKind = Expression::Kind;

/// C's precedence, loosest first. Comparisons have one level, since none may follow another.
constexpr std::array<std::array<std::string_view, 6>, 9> kLevels{{{"||"},
                                                                  {"&&"},
                                                                  {"|"},
                                                                  {"^"},
                                                                  {"&"},
                                                                  {"==", "!=", "<", "<=", ">", ">="},
                                                                  {"<<", ">>"},
                                                                  {"+", "-"},
                                                                  {"*", "/", "//", "%"}}};
constexpr std::size_t kFirstBitwiseLevel = 2;
constexpr std::size_t kComparisonLevel = 5;

/// Recursive descent.
class Parser {
 public:
  explicit Parser(Query& query) : query_(query), tokens_(query) {}

  void read() {
    for (;;) {
      while (tokens_.take(";") || tokens_.take("\n")) continue;
      if (tokens_.current().empty()) break;
      if (take_keyword("input"))
        declarations();
      else
        statement();
      if (!at_end_of_statement()) tokens_.fail("an operator or the end of the statement");
    }
    if (std::ranges::none_of(query_.statements, &Statement::is_output)) tokens_.fail("an output");
  }

 private:
  /// With what the checks for C's traps need to know, which parentheses around it would hide.
  struct Operand {
    Expression expression;
    bool is_comparison = false;
    bool is_decimal = false;
  };

  [[nodiscard]] bool at_end_of_statement() const {
    return tokens_.current().empty() || tokens_.current() == ";" || tokens_.current() == "\n";
  }

  /// A keyword is one only before a name, so a result may be called `output`.
  bool take_keyword(std::string_view keyword) {
    Tokens ahead = tokens_;
    if (!ahead.take(keyword) || ahead.current() == "=") return false;
    tokens_ = ahead;
    return true;
  }

  void declarations() {
    const std::size_t first = query_.declarations.size();
    do {
      const std::size_t offset = tokens_.offset();
      if (query_.declarations.size() == kMaxColumns)
        tokens_.fail(fmt::format("at most {} inputs", kMaxColumns));
      const std::string& name =
          query_.declarations.emplace_back(Declaration{tokens_.name("the name of a column"), offset}).name;
      if (!names_.insert(fold_name(name)).second)
        throw query_.error_at(offset, fmt::format("\"{}\" is defined already", name),
                              "declare each input once, before a statement takes its name");
    } while (tokens_.take_leading(","));
    tokens_.expect(":");
    const std::size_t type_offset = tokens_.offset();
    const std::string type = tokens_.type();
    // Each input gets a copy.
    type_bytes_ += type.size() * (query_.declarations.size() - first);
    if (type_bytes_ > kMaxProgramBytes)
      throw query_.error_at(type_offset,
                            fmt::format("expected at most {} bytes in the types of all inputs, found {}",
                                        kMaxProgramBytes, type_bytes_),
                            "use enums with fewer or shorter words");
    for (std::size_t index = first; index < query_.declarations.size(); ++index) {
      query_.declarations[index].type = type;
      query_.declarations[index].type_offset = type_offset;
    }
  }

  void statement() {
    const bool says_output = take_keyword("output");
    Statement result{.is_output = says_output || !take_keyword("let")};
    result.offset = tokens_.offset();
    result.name = tokens_.name("the name of a result");
    if (says_output && at_end_of_statement()) {
      result.finish = {.kind = ExpressionKind::name, .offset = result.offset, .name = result.name};
    } else {
      tokens_.expect("=");
      result.finish = conditional();
      result.aggregates = std::exchange(aggregates_, {});
    }
    if (tokens_.take("by"))
      result.groups.push_back(
          {.kind = ExpressionKind::name, .offset = tokens_.offset(), .name = tokens_.name("an enum column")});
    names_.insert(fold_name(result.name));
    query_.statements.push_back(std::move(result));
  }

  template <typename Read>
  Expression nested(Read read) {
    if (++nesting_ > kMaxNesting)
      tokens_.fail(fmt::format("at most {} nested expressions", kMaxNesting), "name the inner ones with let");
    Expression inner = read();
    --nesting_;
    return inner;
  }

  Expression conditional() {
    return nested([this] {
      Expression result{ExpressionKind::conditional, tokens_.offset()};
      result.operands.push_back(chain(0).expression);
      if (!tokens_.take_leading("?")) return std::move(result.operands[0]);
      result.operands.push_back(conditional());
      tokens_.expect(":");
      result.operands.push_back(conditional());
      return result;
    });
  }

  Operand chain(std::size_t level) {
    if (level == kLevels.size()) return unary();
    Expression list{ExpressionKind::chain, tokens_.offset()};
    std::vector<Operand> operands;
    operands.push_back(chain(level + 1));
    while (!tokens_.current().empty() && std::ranges::count(kLevels[level], tokens_.current()) > 0) {
      if (level == kComparisonLevel && operands.size() > 1)
        throw query_.error_at(tokens_.offset(),
                              "a comparison follows a comparison, and would compare its 0 or 1",
                              "write 18 <= age && age <= 65, or use parentheses if that is meant");
      tokens_.take_leading(list.operators.emplace_back(tokens_.current()));
      operands.push_back(chain(level + 1));
    }
    if (operands.size() == 1) return std::move(operands[0]);
    if (level >= kFirstBitwiseLevel && level < kComparisonLevel) refuse_traps(list.operators[0], operands);
    for (Operand& operand : operands) list.operands.push_back(std::move(operand.expression));
    return {std::move(list), level == kComparisonLevel};
  }

  void refuse_traps(const std::string& sign, const std::vector<Operand>& operands) const {
    const bool all_comparisons = std::ranges::all_of(operands, &Operand::is_comparison);
    for (const Operand& operand : operands) {
      if (operand.is_comparison && !all_comparisons)
        throw query_.error_at(operand.expression.offset,
                              fmt::format("this comparison would be made before the {} beside it", sign),
                              fmt::format("use parentheses: (flags {0} 0x1) == 0, or a {0} (b == 0)", sign));
      if (operand.is_decimal && sign == "^")
        throw query_.error_at(operand.expression.offset, "^ is XOR, and not a power",
                              "a power is pow(x, K); for XOR, write the number in hex after 0x");
    }
  }

  Operand unary() {
    const std::string_view sign = tokens_.current();
    if (sign != "-" && sign != "+" && sign != "!" && sign != "~") {
      const bool is_decimal = tokens_.at_number() && !sign.starts_with("0x") && !sign.starts_with("0X");
      return {.expression = primary(), .is_decimal = is_decimal};
    }
    Operand result{
        {.kind = ExpressionKind::unary, .offset = tokens_.offset(), .operators = {std::string(sign)}}};
    tokens_.advance();
    result.expression.operands.push_back(nested([&] {
      Operand inner = unary();
      result.is_decimal = inner.is_decimal && sign == "-";
      return std::move(inner.expression);
    }));
    return result;
  }

  Expression primary() {
    Expression result{ExpressionKind::number, tokens_.offset()};
    if (tokens_.at_decimal()) {
      result.kind = ExpressionKind::decimal;
      result.decimal = tokens_.decimal();
    } else if (tokens_.at_number()) {
      result.number = tokens_.number();
    } else if (tokens_.take("true")) {
      result.number = 1;
    } else if (tokens_.take("false")) {
      result.number = 0;
    } else if (tokens_.current().size() > 1 && tokens_.current().starts_with('"')) {
      result.kind = ExpressionKind::word;
      result.name = tokens_.current().substr(1, tokens_.current().size() - 2);
      tokens_.advance();
    } else if (tokens_.take("(")) {
      result = conditional();
      tokens_.expect(")");
    } else {
      result.name = tokens_.name("a column, a number or \"(\"");
      result.kind = tokens_.take("(") ? ExpressionKind::call : ExpressionKind::name;
      if (result.kind == ExpressionKind::call) return call(std::move(result));
    }
    return result;
  }

  /// An aggregate moves to its statement, and leaves a reference behind.
  Expression call(Expression result) {
    if (!tokens_.take(")")) {
      do result.operands.push_back(conditional());
      while (tokens_.take(","));
      tokens_.expect(")");
    }
    if (!is_aggregate(result.name)) return result;
    aggregates_.push_back(std::move(result));
    return {.kind = ExpressionKind::aggregate,
            .offset = aggregates_.back().offset,
            .aggregate = aggregates_.size() - 1};
  }

  Query& query_;
  Tokens tokens_;
  std::size_t nesting_ = 0;
  std::size_t type_bytes_ = 0;
  std::set<std::string> names_;
  /// Those of the statement that is being read.
  std::vector<Expression> aggregates_;
};

}  // namespace

Query parse(std::string origin, std::string text, Inputs inputs) {
  if (text.size() > kMaxProgramBytes)
    throw Error(
        ExitCode::bad_input,
        fmt::format("{}: expected a netlist, or a program of at most {} bytes", origin, kMaxProgramBytes),
        "a circuit is a program (.he), Bristol, BLIF or AIGER, and comes before the tables");
  Query query{std::move(origin), std::move(text), inputs};
  Parser(query).read();
  return query;
}

}  // namespace hetool::language
