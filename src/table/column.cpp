#include "table/column.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <utility>

#include "base/decimal.h"
#include "base/error.h"
#include "base/utf8.h"
#include "table/constant.h"
#include "table/dates.h"
#include "table/numbers/interval.h"
#include "table/numbers/range.h"

namespace hetool {
inline namespace table {
namespace {

using Kind = ColumnType::Kind;

constexpr std::array<std::pair<Kind, std::string_view>, 3> kPrefixes{
    {{Kind::unsigned_integer, "u"}, {Kind::signed_integer, "i"}, {Kind::hex, "hex"}}};

constexpr std::array<std::pair<Kind, std::string_view>, 3> kRangedOpenings{
    {{Kind::integer, "int["}, {Kind::decimal, "decimal["}, {Kind::date, "date["}}};
constexpr std::string_view kTextOpening = "text[";

char fold(char letter) {
  if (letter == ' ') return '_';
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr std::string_view kEnumOpening = "enum[";
constexpr std::string_view kRealOpening = "real[";
constexpr const char* kRealHint = "for example real[-1,1] or real[0.5,1e6], with a decimal point";
constexpr const char* kEnumHint = "for example enum[sales,support,research]";

std::vector<std::string> split_words(std::string_view list) {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::vector<std::string> words;
  for (std::size_t start = 0; start <= list.size() && words.size() <= kMaxEnumWords;) {
    // A comma in quotes is part of its word.
    const std::size_t first = std::min(list.find_first_not_of(kBlanks, start), list.size());
    const std::size_t last_quote = list.substr(first).starts_with('"') ? list.find('"', first + 1) : start;
    std::string_view word = list.substr(start, list.find(',', last_quote) - start);
    start += word.size() + 1;
    word.remove_prefix(std::min(word.find_first_not_of(kBlanks), word.size()));
    word = word.substr(0, word.find_last_not_of(kBlanks) + 1);
    const bool quoted = word.size() > 1 && word.starts_with('"') && word.ends_with('"');
    words.emplace_back(quoted ? word.substr(1, word.size() - 2) : word);
  }
  return words;
}

void check_word_count(std::size_t words) {
  if (words > kMaxEnumWords)
    throw Error(ExitCode::bad_input,
                fmt::format("an enum has at most {} words, found {}", kMaxEnumWords, words),
                "number the values, and give the column a type uN");
}

ColumnType parse_real(std::string_view text) {
  std::vector<Decimal> ends;
  const std::vector<std::string> words =
      split_words(text.substr(kRealOpening.size(), text.size() - kRealOpening.size() - 1));
  for (const std::string& word : words)
    if (const std::optional<Decimal> end = Decimal::parse(word)) ends.push_back(*end);
  if (words.size() != 2 || ends.size() != 2)
    throw Error(ExitCode::bad_input, fmt::format("expected real[LOW,HIGH], found \"{}\"", text), kRealHint);
  return ColumnType::real(ends[0], ends[1]);
}

ColumnType parse_ranged(Kind kind, std::string_view text) {
  const std::size_t first = text.find('[') + 1;
  const std::vector<std::string> words = split_words(text.substr(first, text.size() - first - 1));
  std::vector<Constant> ends;
  for (const std::string& word : words) {
    const std::optional<long> day = parse_iso_date(word);
    const std::optional<Constant> number = Constant::of_number(word);
    if (kind == Kind::date && day) ends.push_back(Constant::integer(*day));
    if (kind != Kind::date && number && (kind == Kind::decimal || number->scale == 0))
      ends.push_back(*number);
  }
  if (words.size() != 2 || ends.size() != 2)
    throw Error(ExitCode::bad_input,
                fmt::format("expected {}LOW,HIGH], found \"{}\"", text.substr(0, first), text),
                "for example int[1,50], decimal[0.00,999.99] or date[1990-01-01,2030-12-31]");
  const std::size_t places = std::max(ends[0].scale, ends[1].scale);
  for (Constant& end : ends) end.value *= scale_factor(Sort::decimal, places - end.scale);
  return ColumnType::ranged(kind, ends[0].value.get_num(), ends[1].value.get_num(), places);
}

}  // namespace

ColumnType ColumnType::ranged(Kind kind, const mpz_class& lowest, const mpz_class& highest,
                              std::size_t places) {
  const Range range{lowest, highest};
  if (lowest > highest)
    throw Error(ExitCode::bad_input,
                "expected a range from a lower to a higher value, found its ends the other way round");
  if (kind == Kind::date && !Range{kFirstDay, kLastDay}.holds(range))
    throw Error(ExitCode::bad_input, "a date lies in the years 1 to 9999, and this may not",
                "narrow its range");
  if (range.magnitude() >= scale_factor(Sort::decimal, kMaxRangedDigits) || places > kMaxRangedDigits)
    throw Error(ExitCode::bad_input,
                fmt::format("an int or a decimal has at most {} digits", kMaxRangedDigits),
                "give the columns narrower ranges, or fewer places");
  const auto end = [places](const mpz_class& digits) {
    return Decimal{static_cast<SignedDoubleWord>(low_bits(digits)), -static_cast<int>(places)};
  };
  return {kind, std::max<std::size_t>(1, bit_length(highest - lowest)), 0, {}, end(lowest), end(highest)};
}

ColumnType ColumnType::text(std::size_t bytes) {
  if (bytes < 1 || bytes > kMaxTextBytes)
    throw Error(ExitCode::bad_input, fmt::format("a text has 1 to {} bytes", kMaxTextBytes),
                "for example text[20]");
  return {Kind::text, 8 * bytes};
}

ColumnType ColumnType::or_missing() const {
  if (nullable) return *this;
  if (is_real() || is_fraction() || kind == Kind::residue || bits >= kMaxColumnBits)
    throw Error(ExitCode::bad_input, fmt::format("the type {} cannot have missing values", to_string()),
                "use an exact type, such as decimal[0.00,999.99]?, or drop those rows with --skip-missing");
  ColumnType type = *this;
  type.nullable = true;
  ++type.bits;
  return type;
}

ColumnType ColumnType::without_missing() const {
  ColumnType type = *this;
  type.bits -= std::exchange(type.nullable, false) ? 1 : 0;
  return type;
}

ColumnType ColumnType::real(const Decimal& lowest, const Decimal& highest) {
  ColumnType type = unfitted();
  type.lowest = lowest.shortest();
  type.highest = highest.shortest();
  const Interval range = Interval::of(type);
  if (range.highest - range.lowest < 1e-10 / kLargestReal || range.magnitude() > kLargestReal)
    throw Error(
        ExitCode::bad_input,
        fmt::format("expected a range from a lower to a higher number, of at most {} in size, found [{},{}]",
                    kLargestReal, lowest.to_string(), highest.to_string()),
        kRealHint);
  return type;
}

ColumnType ColumnType::enumeration(std::vector<std::string> words) {
  check_word_count(words.size());
  const auto is_reserved = [](unsigned char byte) {
    return byte < ' ' || byte == '[' || byte == ']' || byte == '"';
  };
  std::set<std::string> seen;
  for (const std::string& word : words) {
    if (word.empty() || word.size() > kMaxNameBytes || std::ranges::any_of(word, is_reserved) ||
        word.starts_with(' ') || word.ends_with(' ') || !is_utf8(word))
      throw Error(ExitCode::bad_input,
                  fmt::format("word {} of an enum: expected 1 to {} bytes of UTF-8, with no quote or bracket",
                              seen.size() + 1, kMaxNameBytes),
                  kEnumHint);
    if (!seen.insert(fold_name(word)).second)
      throw Error(ExitCode::bad_input, fmt::format("an enum has the word \"{}\" twice", word),
                  "case does not count, and a space matches an underscore");
  }
  const auto bits = std::max<std::size_t>(1, std::bit_width(words.size() - 1));
  return {Kind::enumeration, bits, 0, std::move(words)};
}

ColumnType ColumnType::residue(Word modulus) {
  return {Kind::residue, static_cast<std::size_t>(std::bit_width(modulus - 1)), modulus};
}

ColumnType ColumnType::parse(std::string_view text, Word modulus) {
  if (text.ends_with('?') && !text.ends_with("??"))
    return parse(text.substr(0, text.size() - 1), modulus).or_missing();
  if (text == "bool") return {};
  for (const auto& [kind, opening] : kRangedOpenings)
    if (text.starts_with(opening) && text.ends_with(']')) return parse_ranged(kind, text);
  if (text.starts_with(kTextOpening) && text.ends_with(']'))
    return ColumnType::text(
        parse_decimal(text.substr(kTextOpening.size(), text.size() - kTextOpening.size() - 1)).value_or(0));
  if (text == "fraction") return fraction();
  if (text.starts_with(kEnumOpening) && text.ends_with(']')) {
    if (text.find('"') == std::string_view::npos) check_word_count(std::ranges::count(text, ',') + 1);
    return enumeration(split_words(text.substr(kEnumOpening.size(), text.size() - kEnumOpening.size() - 1)));
  }
  if (text.starts_with(kRealOpening) && text.ends_with(']')) return parse_real(text);
  if (text == "mod" && modulus != 0) return residue(modulus);
  if (text == "mod")
    throw Error(ExitCode::bad_input, "the type mod needs one plaintext modulus",
                "give paramgen --plain-modulus T");
  for (const auto& [kind, prefix] : kPrefixes) {
    if (!text.starts_with(prefix)) continue;
    const std::size_t bits = parse_decimal(text.substr(prefix.size())).value_or(0);
    if (bits >= 1 && bits <= kMaxColumnBits) return {kind, bits};
  }
  throw Error(
      ExitCode::bad_input, fmt::format("\"{}\" is not a column type", text),
      fmt::format(
          "the types are bool, mod, enum[A,B,...], real[LOW,HIGH], uN, iN and hexN, where N is 1 to {} bits; "
          "int[LOW,HIGH], decimal[LOW,HIGH], date[LOW,HIGH] and text[BYTES]; and TYPE? for missing values",
          kMaxColumnBits));
}

std::string ColumnType::to_string() const {
  if (nullable) return without_missing().to_string() + "?";
  for (const auto& [ranged_kind, opening] : kRangedOpenings) {
    if (kind != ranged_kind) continue;
    const auto spelled = [this](const mpz_class& end) {
      return kind == Kind::date ? iso_date(end.get_si()) : Constant{Sort::decimal, places(), end}.to_string();
    };
    const Range range = Range::of_values(*this);
    return fmt::format("{}{},{}]", opening, spelled(range.lowest), spelled(range.highest));
  }
  if (kind == Kind::text) return fmt::format("{}{}]", kTextOpening, text_bytes());
  for (const auto& [prefixed_kind, prefix] : kPrefixes)
    if (kind == prefixed_kind) return fmt::format("{}{}", prefix, bits);
  if (kind == Kind::enumeration) {
    std::vector<std::string> listed = words;
    for (std::string& word : listed)
      if (word.find(',') != std::string::npos) word = fmt::format("\"{}\"", word);
    return fmt::format("{}{}]", kEnumOpening, fmt::join(listed, ","));
  }
  if (is_fraction()) return "fraction";
  if (is_real())
    return is_unfitted() ? "real"
                         : fmt::format("{}{},{}]", kRealOpening, lowest.to_string(), highest.to_string());
  return kind == Kind::residue ? "mod" : "bool";
}

std::optional<std::size_t> ColumnType::find_word(std::string_view word) const {
  for (std::size_t position = 0; position < words.size(); ++position)
    if (names_match(words[position], word)) return position;
  return std::nullopt;
}

ColumnSpec ColumnSpec::parse(std::string_view text, Word modulus) {
  const std::size_t colon =
      text.rfind(':', text.ends_with(']') || text.ends_with("]?") ? text.rfind(kEnumOpening) : text.size());
  if (colon == std::string_view::npos || colon == 0 || colon > kMaxNameBytes)
    throw Error(ExitCode::bad_input, fmt::format("expected NAME:TYPE, found \"{}\"", text),
                fmt::format("for example block:hex64, with a name of at most {} bytes", kMaxNameBytes));
  return {std::string(text.substr(0, colon)), ColumnType::parse(text.substr(colon + 1), modulus)};
}

bool names_match(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, fold, fold);
}

std::string fold_name(std::string name) {
  std::ranges::transform(name, name.begin(), fold);
  return name;
}

}  // namespace table
}  // namespace hetool
