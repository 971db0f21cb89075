#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "language/sql/sql.h"
#include "language/sql/tree.h"
#include "table/dates.h"
#include "table/numbers/range.h"

namespace hetool::language::sql {
namespace {

using TypeKind = ColumnType::Kind;

/// A date with no CHECK lies from 1900 to 2099.
constexpr long kUsualFirstDay = -25567;
constexpr long kUsualLastDay = 47481;

/// A column while its constraints are read.
struct Definition {
  std::string name;
  std::size_t place = 0;
  TypeKind kind = TypeKind::integer;
  /// The digits of a number or the days of a date, and the places of a decimal or the length of a text.
  Range range;
  std::size_t scale = 0;
  std::optional<std::set<std::string>> words;
  bool nullable = true;
};

/// Less those to a text or to a decimal of any size, and those of a quoted literal: they all keep its value.
const Tree& without_casts(const Tree& node) {
  const Tree* inner = &node;
  for (; inner->contains("TypeCast"); inner = &member((*inner)["TypeCast"], "arg")) {
    const Tree& type = member((*inner)["TypeCast"], "typeName");
    const std::string name = last_name(member(type, "names"));
    const bool is_spelled_out = member(member((*inner)["TypeCast"], "arg"), "A_Const").contains("sval");
    if (type.contains("typmods") ||
        (!is_spelled_out && name != "text" && name != "varchar" && name != "numeric"))
      break;
  }
  return *inner;
}

class TableReader {
 public:
  explicit TableReader(const Query& source) : source_(source) {}

  TableSchema read(const Tree& fields) && {
    table_.name = text_in(member(fields, "relation"), "relname");
    for (const Tree& element : member(fields, "tableElts"))
      if (element.contains("ColumnDef"))
        add_column(element["ColumnDef"]);
      else if (!element.contains("Constraint"))
        throw unsupported(source_, place_of(element), "LIKE");
    if (fields.contains("inhRelations") || columns_.empty())
      throw unsupported(source_, place_of(fields["relation"]), "a table that does not list all its columns");
    for (const Tree& element : member(fields, "tableElts")) {
      constrain(member(element, "Constraint"), "");
      for (const Tree& own : member(member(element, "ColumnDef"), "constraints"))
        constrain(member(own, "Constraint"), text_in(element["ColumnDef"], "colname"));
    }
    for (const Definition& column : columns_) try {
        const ColumnType type = type_for(column);
        table_.columns.push_back({column.name, column.nullable ? type.or_missing() : type});
      } catch (const Error& error) {
        throw source_.error_at(column.place, error.what(), error.hint());
      }
    return std::move(table_);
  }

 private:
  void add_column(const Tree& fields) {
    Definition column{text_in(fields, "colname"), place_of(fields)};
    if (find(column.name) != nullptr)
      throw source_.error_at(column.place, "the table has a column of this name already",
                             "case does not count, and a space matches an underscore");
    const Tree& type = member(fields, "typeName");
    const std::string name = type.contains("arrayBounds") ? "array" : last_name(member(type, "names"));
    std::vector<mpz_class> sizes;
    for (const Tree& size : member(type, "typmods"))
      sizes.push_back(literal_of(source_, size).value_or(Constant{}).value.get_num());
    static const std::map<std::string, std::size_t> kIntegerBits{
        {"int2", 16}, {"int4", 32}, {"int8", 64}, {"serial", 32}, {"bigserial", 64}};
    if (const auto bits = kIntegerBits.find(name); bits != kIntegerBits.end()) {
      column.range = Range::of({TypeKind::signed_integer, bits->second});
      if (bits->second == 64) table_.bigints.insert(column.name);
    } else if (name == "numeric" && !sizes.empty() &&
               Range{1, kMaxRangedDigits + 1}.holds({sizes[0], sizes[0]}) && sizes.back() >= 0 &&
               sizes.back() <= sizes[0]) {
      const mpz_class most = scale_factor(Sort::decimal, std::min(sizes[0].get_ui(), kMaxRangedDigits)) - 1;
      column = {column.name,
                column.place,
                TypeKind::decimal,
                {-most, most},
                sizes.size() > 1 ? sizes[1].get_ui() : 0};
    } else if (name == "date") {
      column = {column.name, column.place, TypeKind::date, {kFirstDay, kLastDay}};
    } else if (name == "varchar" || name == "bpchar" || name == "text") {
      column = {column.name, column.place, TypeKind::text, {}, sizes.empty() ? 0 : sizes[0].get_ui()};
    } else if (name == "bool") {
      column.kind = TypeKind::boolean;
    } else {
      throw unsupported(source_, place_of(type),
                        name == "numeric"
                            ? fmt::format("a DECIMAL without a precision of 1 to {}", kMaxRangedDigits + 1)
                            : "the type " + name,
                        "there are SMALLINT, INTEGER, BIGINT, DECIMAL(P,S), DATE, VARCHAR(N) and BOOLEAN");
    }
    columns_.push_back(std::move(column));
  }

  Definition* find(const std::string& name) {
    const auto found = std::ranges::find_if(
        columns_, [&name](const Definition& column) { return names_match(column.name, name); });
    return found == columns_.end() ? nullptr : &*found;
  }

  void constrain(const Tree& fields, const std::string& own) {
    const std::string kind = text_in(fields, "contype");
    if (kind == "CONSTR_CHECK") narrow(member(fields, "raw_expr"));
    if (kind != "CONSTR_NOTNULL" && kind != "CONSTR_PRIMARY") return;
    std::vector<std::string> names{own};
    for (const Tree& key : member(fields, "keys")) names.push_back(text_in(member(key, "String"), "sval"));
    for (const std::string& name : names)
      if (Definition* column = find(name)) column->nullable = false;
  }

  /// A CHECK that gives no range and no list leaves the type as it is.
  void narrow(const Tree& check) {
    for (std::vector<const Tree*> open{&check}; !open.empty();) {
      const Tree& node = *open.back();
      open.pop_back();
      if (text_in(member(node, "BoolExpr"), "boolop") == "AND_EXPR")
        for (const Tree& part : member(node["BoolExpr"], "args")) open.push_back(&part);
      const Tree& test = member(node, "A_Expr");
      for (const bool is_reversed : {false, true}) {
        const Tree& name = without_casts(member(test, is_reversed ? "rexpr" : "lexpr"));
        if (Definition* column = find(last_name(member(member(name, "ColumnRef"), "fields"))))
          narrow(*column, test, is_reversed);
      }
    }
  }

  /// A literal keeps its cast to a date. pg_dump writes a negative number as a text with a cast.
  [[nodiscard]] Constant bound_in(const Definition& column, const Tree& node) const {
    const Constant value =
        literal_of(source_, node).value_or(literal_of(source_, without_casts(node)).value_or(Constant{}));
    const bool is_number = column.kind == TypeKind::integer || column.kind == TypeKind::decimal;
    return is_number && value.sort == Sort::text ? Constant::of_number(value.bytes()).value_or(value) : value;
  }

  void narrow(Definition& column, const Tree& test, bool is_reversed) {
    const Tree& right = member(test, is_reversed ? "lexpr" : "rexpr");
    const std::string kind = text_in(test, "kind");
    std::string sign = last_name(member(test, "name"));
    if (is_reversed && sign != "<>")
      std::ranges::transform(sign, sign.begin(), [](char mark) {
        return mark == '<' ? '>' : mark == '>' ? '<' : mark;
      });
    std::vector<Constant> values;
    if (kind == "AEXPR_OP") values.push_back(bound_in(column, right));
    if (!is_reversed && (kind == "AEXPR_IN" || kind == "AEXPR_BETWEEN"))
      for (const Tree& item : member(member(right, "List"), "items"))
        values.push_back(bound_in(column, item));
    if (!is_reversed && kind == "AEXPR_OP_ANY" && sign == "=")
      for (const Tree& item : member(member(without_casts(right), "A_ArrayExpr"), "elements"))
        values.push_back(bound_in(column, item));
    if (values.empty() || std::ranges::count(values, Sort::missing, &Constant::sort) > 0) return;
    if (column.kind == TypeKind::text) {
      if (sign != "=" || std::ranges::count(values, Sort::text, &Constant::sort) != std::ssize(values))
        return;
      column.words.emplace();
      for (const Constant& word : values) column.words->insert(word.bytes());
      return;
    }
    std::vector<mpq_class> ends;
    for (const Constant& value : values) {
      const std::optional<long> day = value.sort == Sort::text ? parse_iso_date(value.bytes()) : std::nullopt;
      if ((column.kind == TypeKind::date) != (day || value.sort == Sort::date) ||
          (value.sort == Sort::text && !day))
        throw source_.error_at(place_of(right), "this is no value of the column's type",
                               "a date is written DATE '2031-12-24'");
      ends.push_back(day ? mpq_class(*day) : value.size() * scale_factor(Sort::decimal, column.scale));
    }
    const mpq_class least = sign == "BETWEEN" ? ends[0] : std::ranges::min(ends);
    const mpq_class most = sign == "BETWEEN" ? ends[1] : std::ranges::max(ends);
    mpz_class above;
    mpz_class below;
    (sign == ">" ? mpz_fdiv_q : mpz_cdiv_q)(above.get_mpz_t(), least.get_num_mpz_t(), least.get_den_mpz_t());
    (sign == "<" ? mpz_cdiv_q : mpz_fdiv_q)(below.get_mpz_t(), most.get_num_mpz_t(), most.get_den_mpz_t());
    const bool is_both = sign == "=" || sign == "BETWEEN";
    if (is_both || sign == ">" || sign == ">=")
      column.range.lowest = std::max<mpz_class>(column.range.lowest, above + (sign == ">" ? 1 : 0));
    if (is_both || sign == "<" || sign == "<=")
      column.range.highest = std::min<mpz_class>(column.range.highest, below - (sign == "<" ? 1 : 0));
  }

  static ColumnType type_for(Definition column) {
    if (column.kind == TypeKind::boolean) return {};
    if (column.kind == TypeKind::date && column.range.lowest == kFirstDay)
      column.range.lowest = column.range.highest > kUsualFirstDay ? kUsualFirstDay : kFirstDay;
    if (column.kind == TypeKind::date && column.range.highest == kLastDay)
      column.range.highest = column.range.lowest < kUsualLastDay ? kUsualLastDay : kLastDay;
    if (column.kind != TypeKind::text)
      return ColumnType::ranged(column.kind, column.range.lowest, column.range.highest, column.scale);
    if (!column.words && column.scale == 0)
      throw Error(ExitCode::bad_input, "a text needs a length, or a list of its words",
                  "write VARCHAR(20), or CHECK (c IN ('a', 'b'))");
    if (!column.words) return ColumnType::text(column.scale);
    const std::vector<std::string> words(column.words->begin(), column.words->end());
    // Words with brackets, or that differ only in case, are still texts.
    if (succeeds([&] { return ColumnType::enumeration(words); })) return ColumnType::enumeration(words);
    return ColumnType::text(std::ranges::max(words, {}, &std::string::size).size());
  }

  const Query& source_;
  TableSchema table_;
  std::vector<Definition> columns_;
};

std::string quoted_with(char quote, const std::string& text) {
  std::string result(1, quote);
  for (const char letter : text) result.append(letter == quote ? 2 : 1, letter);
  return result + quote;
}

}  // namespace

std::vector<TableSchema> read_schema(const std::string& origin, const std::string& text) {
  const Query source{origin, text};
  std::vector<TableSchema> tables;
  for (const Tree& statement : parse_statements(source)) {
    if (statement.contains("VariableSetStmt") || statement.contains("CommentStmt") ||
        statement.contains("IndexStmt"))
      continue;
    if (!statement.contains("CreateStmt"))
      throw source.error_at(place_of(statement), "expected CREATE TABLE",
                            "a schema has only such statements");
    TableSchema table = TableReader(source).read(statement["CreateStmt"]);
    if (std::ranges::any_of(
            tables, [&table](const TableSchema& other) { return names_match(other.name, table.name); }) ||
        table.name.find('.') != std::string::npos)
      throw source.error_at(place_of(statement["CreateStmt"]["relation"]),
                            "expected a name that no other table has, and without a dot", "rename it");
    tables.push_back(std::move(table));
  }
  if (tables.empty()) throw Error(ExitCode::bad_input, origin + ": expected CREATE TABLE, found none");
  return tables;
}

std::string quoted_name(const std::string& name) { return quoted_with('"', name); }

std::string declaration_of(const ColumnSpec& column) {
  const ColumnType type = column.type.without_missing();
  const std::string name = quoted_name(column.name);
  const char* presence = column.type.nullable ? "" : " NOT NULL";
  if (type.kind == TypeKind::boolean) return fmt::format("{} BOOLEAN{}", name, presence);
  if (type.kind == TypeKind::text) return fmt::format("{} VARCHAR({}){}", name, type.text_bytes(), presence);
  if (!type.words.empty()) {
    std::vector<std::string> words;
    words.reserve(type.words.size());
    for (const std::string& word : type.words) words.push_back(quoted_with('\'', word));
    return fmt::format("{0} VARCHAR({1}){2} CHECK ({0} IN ({3}))", name,
                       std::ranges::max(type.words, {}, &std::string::size).size(), presence,
                       fmt::join(words, ", "));
  }
  const Range range = Range::of_values(type);
  const auto fits = [&](std::size_t bits) {
    return type.places() == 0 && Range::of({TypeKind::signed_integer, bits}).holds(range);
  };
  const std::string kind =
      type.kind == TypeKind::date ? "DATE"
      : fits(32)                  ? "INTEGER"
      : fits(64)
          ? "BIGINT"
          : fmt::format("DECIMAL({},{})", std::max(range.magnitude().get_str().size(), type.places() + 1),
                        type.places());
  const auto end = [&type](const mpz_class& value) {
    return Constant{type.kind == TypeKind::date ? Sort::date : Sort::decimal, type.places(), value}
        .to_string();
  };
  return fmt::format("{0} {1}{2} CHECK ({0} BETWEEN {3} AND {4})", name, kind, presence, end(range.lowest),
                     end(range.highest));
}

}  // namespace hetool::language::sql
