#include "format/parameter_json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "base/decimal.h"
#include "params/rings.h"

namespace hetool::io {
namespace {

constexpr int kMaxNesting = 8;
/// An object that keeps its keys in order searches them one by one.
constexpr std::size_t kMaxKeysInObject = 256;
/// The keys that only report, and whether each is an object.
constexpr std::array<std::pair<const char*, bool>, 5> kReports{
    {{"log2_qp", false}, {"spare_depth", false}, {"security", true}, {"sizes", true}, {"expected", true}}};
constexpr const char* kHint = "hetool paramgen writes a parameter file";

std::string shown(const Json& value) { return value.dump(-1, ' ', true).substr(0, 60); }

/// As strings, since many JSON readers round large numbers.
Json decimal_strings(const std::vector<Word>& numbers) {
  Json strings = Json::array();
  for (const Word number : numbers) strings.push_back(std::to_string(number));
  return strings;
}

std::string basis_name(const ring::RingShape& shape) {
  return shape.reduction == ring::Reduction::tensor ? "normal" : "power";
}

/// A value that knows where it stands, for its errors.
class Field {
 public:
  Field(const Json& value, std::string key, const std::string& origin)
      : value_(&value), key_(std::move(key)), origin_(&origin) {}

  [[nodiscard]] Field operator[](const std::string& key) const {
    expect(value_->is_object(), "an object");
    if (!value_->contains(key))
      throw Error(ExitCode::bad_input, fmt::format("{}: \"{}\" is missing", *origin_, key), kHint);
    return {value_->at(key), key, *origin_};
  }

  [[nodiscard]] std::vector<Field> elements(std::size_t most) const {
    expect(value_->is_array(), "an array");
    if (value_->size() > most)
      throw Error(ExitCode::bad_input,
                  fmt::format("{}: \"{}\": expected at most {} entries, found {}", *origin_, key_, most,
                              value_->size()),
                  kHint);
    std::vector<Field> fields;
    for (const Json& element : *value_) fields.emplace_back(element, key_, *origin_);
    return fields;
  }

  [[nodiscard]] Settings texts_by_name() const {
    expect(value_->is_object(), "an object");
    Settings texts;
    for (const auto& item : value_->items()) texts[item.key()] = (*this)[item.key()].text();
    return texts;
  }

  [[nodiscard]] std::string text() const {
    expect(value_->is_string(), "a string");
    return value_->get<std::string>();
  }

  /// Its position among these names.
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, text());
    expect(found != names.end(), fmt::format("one of {}", fmt::join(names, ", ")));
    return found - names.begin();
  }

  [[nodiscard]] Word count() const {
    expect(value_->is_number_unsigned(), "a whole number, 0 or more");
    return value_->get<Word>();
  }

  [[nodiscard]] int bits() const {
    expect(count() <= std::numeric_limits<std::uint8_t>::max(), "a number of bits");
    return static_cast<int>(count());
  }

  [[nodiscard]] bool has(const std::string& key) const { return value_->contains(key); }
  [[nodiscard]] bool is_null() const { return value_->is_null(); }

  [[nodiscard]] bool flag() const {
    expect(value_->is_boolean(), "true or false");
    return value_->get<bool>();
  }

  [[nodiscard]] double real() const {
    expect(value_->is_number(), "a number");
    return value_->get<double>();
  }

  [[nodiscard]] std::vector<Word> decimals() const {
    std::vector<Word> numbers;
    for (const Field& element : elements(kMaxKeyPrimes)) {
      const std::optional<Word> number = parse_decimal(element.text());
      element.expect(number.has_value(), "decimal digits of a word-size number");
      numbers.push_back(number.value());
    }
    return numbers;
  }

  [[nodiscard]] ColumnSpec column(Word residue_modulus) const {
    const std::string declaration = (*this)["name"].text() + ":" + (*this)["type"].text();
    return placed([&] { return ColumnSpec::parse(declaration, residue_modulus); });
  }

  [[nodiscard]] SecretDistribution secret() const {
    const std::string name = text();
    return placed([&name] { return SecretDistribution::parse(name); });
  }

  /// Of a key that only reports, and so may be absent: a figure, or an object of figures.
  void check_report(const std::string& key, bool has_parts) const {
    if (!value_->contains(key)) return;
    const Field report = (*this)[key];
    if (!has_parts) return report.expect(report.real() >= 0, "a number, 0 or more");
    report.expect(report.value_->is_object(), "an object");
    for (const auto& item : report.value_->items())
      Field(item.value(), key + "." + item.key(), *origin_)
          .expect(item.value().is_number() && item.value() >= 0, "a number, 0 or more");
  }

  /// A key that nothing reads is a slip, or a wish that would go unmet.
  void refuse_keys_but(const std::set<std::string>& known) const {
    for (const auto& item : value_->items())
      if (!known.contains(item.key()))
        throw Error(ExitCode::bad_input,
                    fmt::format("{}: {} is not a key of a parameter file", *origin_, shown(item.key())),
                    "correct or remove it; a note may go under \"comment\"");
  }

  void expect(bool holds, const std::string& expected) const {
    if (holds) return;
    throw Error(ExitCode::bad_input,
                fmt::format("{}: \"{}\": expected {}, found {}", *origin_, key_, expected, shown(*value_)),
                kHint);
  }

 private:
  /// Adds the file and the key to an error of `read`.
  template <typename Read>
  [[nodiscard]] std::invoke_result_t<Read> placed(Read read) const {
    try {
      return read();
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("{}: \"{}\": {}", *origin_, key_, error.what()), error.hint());
    }
  }

  const Json* value_;
  std::string key_;
  const std::string* origin_;
};

/// The scheme, and the keys that only it has.
void read_scheme(const Field& root, ParameterSpec& spec) {
  constexpr std::array<std::string_view, 4> kSchemes{"bfv", "bgv", "yashe", "ckks"};
  const std::size_t scheme = root["scheme"].one_of(kSchemes);
  if (kSchemes.at(scheme) != "ckks") {
    spec.variant = static_cast<exact::Variant>(
        scheme == 0 ? root["multiplier"].one_of(std::span(exact::kVariantNames).first(exact::kMultipliers))
                    : exact::kMultipliers + scheme - 1);
    const auto reduction = static_cast<ring::Reduction>(root["reduction"].one_of(kReductionNames));
    if (reduction >= ring::Reduction::barrett) spec.padded = reduction;
    if (spec.variant == exact::Variant::hpr)
      spec.digits = root["digits"].count();
    else
      spec.word_bits = root["word_bits"].count();
    if (root.has("transcipher")) spec.transcipher = root["transcipher"].text();
    spec.rotation_radix = root["rotation_radix"].count();
    for (const Field& name : root["bit_columns"].elements(2 * kMaxColumns))
      spec.bit_columns.push_back(name.text());
    return;
  }
  const Field precision = root["precision"];
  spec.reals = {
      root["scale_bits"].bits(),
      root["level_primes"].count(),
      root["product_key"].flag(),
      {precision.is_null() ? std::nullopt : std::optional(precision.bits()), root["for_sharing"].flag()},
      root["function_bits"].bits()};
}

Json parse_json(std::string_view text, const std::string& origin) {
  // The library would take it for the end of the text.
  if (text.find('\0') != std::string_view::npos)
    throw Error(ExitCode::bad_input, origin + ": not a parameter file: it has a zero byte", kHint);
  // By depth, those of the object that is open there.
  std::array<std::set<std::string>, kMaxNesting + 2> keys;
  const auto check = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > kMaxNesting)
      throw Error(ExitCode::bad_input,
                  fmt::format("{}: nested too deeply: the limit is {} levels", origin, kMaxNesting), kHint);
    if (event == Json::parse_event_t::object_start) keys.at(depth + 1).clear();
    if (event != Json::parse_event_t::key) return false;
    if (!keys.at(depth).insert(value).second)
      throw Error(ExitCode::bad_input, fmt::format("{}: {} is given twice", origin, shown(value)),
                  "remove one of them");
    if (keys.at(depth).size() > kMaxKeysInObject)
      throw Error(ExitCode::bad_input,
                  fmt::format("{}: an object has over {} keys", origin, kMaxKeysInObject), kHint);
    return false;
  };
  try {
    // The first pass keeps nothing: with a callback, an array of objects would take quadratic time.
    std::ignore = Json::parse(text, check);
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const auto line = std::ranges::count(text.substr(0, error.byte - 1), '\n') + 1;
    throw Error(ExitCode::bad_input,
                fmt::format("{}:{}: not a parameter file: its JSON breaks off", origin, line),
                "look for a missing or stray comma, quote or bracket there");
  } catch (const Json::out_of_range&) {
    throw Error(ExitCode::bad_input, origin + ": a number is out of range", kHint);
  }
}

}  // namespace

void check_format_version(std::uint64_t version, const std::string& origin) {
  if (version < 1 || version > kFormatVersion)
    throw Error(ExitCode::bad_input,
                fmt::format("{}: has format version {}, but this hetool reads versions 1 to {}", origin,
                            version, kFormatVersion),
                "it is damaged, or needs a later release");
}

std::uint32_t format_version_of(const ParameterSpec& spec) {
  return spec.first_row_padding || spec.no_sharing ? 2 : 1;
}

Json columns_to_json(const std::vector<ColumnSpec>& columns) {
  Json list = Json::array();
  for (const ColumnSpec& column : columns)
    list.push_back({{"name", column.name}, {"type", column.type.to_string()}});
  return list;
}

Json parameters_to_json(const Parameters& parameters) {
  const ParameterSpec& spec = parameters.spec();
  Json json{{"format_version", format_version_of(spec)},
            {"scheme", spec.scheme()},
            {"cyclotomic_index", spec.cyclotomic_index},
            {"ring_dimension", parameters.shape().dimension},
            {"basis", basis_name(parameters.shape())},
            {"slots", parameters.slots()},
            {"depth", spec.depth},
            {"plain_moduli", decimal_strings(spec.plain_moduli)},
            {"moduli", decimal_strings(spec.moduli)},
            {"special_moduli", decimal_strings(spec.special_moduli)},
            {"key_row_primes", spec.key_row_primes},
            {"rotation_primes", spec.rotation_primes},
            {"log2_qp", std::ceil(100 * parameters.log2_key_modulus()) / 100},
            {"secret", spec.secret.to_string()},
            {"sigma", spec.sigma},
            {"circuits", spec.circuits},
            {"settings", spec.settings},
            {"inputs", columns_to_json(spec.inputs)}};
  if (format_version_of(spec) >= 2)
    json.update({{"first_row_padding", spec.first_row_padding}, {"no_sharing", spec.no_sharing}});
  if (!spec.reals) {
    if (!spec.transcipher.empty()) json["transcipher"] = spec.transcipher;
    if (exact::is_fv(spec.variant)) json["multiplier"] = exact::name_of(spec.variant);
    if (spec.variant == exact::Variant::hpr)
      json["digits"] = spec.digits;
    else
      json["word_bits"] = spec.word_bits;
    json.update({{"reduction", name_of(parameters.shape().reduction)},
                 {"rotation_radix", spec.rotation_radix},
                 {"bit_columns", spec.bit_columns}});
    return json;
  }
  const Precision& precision = spec.reals->precision;
  json.update({{"scale_bits", spec.reals->scale_bits},
               {"level_primes", spec.reals->level_primes},
               {"product_key", spec.reals->product_key},
               {"precision", precision.bits ? Json(*precision.bits) : Json()},
               {"for_sharing", precision.for_sharing},
               {"function_bits", spec.reals->function_bits}});
  return json;
}

Parameters parse_parameters(std::string_view text, const std::string& origin) {
  const Json json = parse_json(text, origin);
  const Field root(json, "the whole file", origin);
  const Word version = root["format_version"].count();
  check_format_version(version, origin);
  std::set<std::string> known{"comment", "checksums"};
  ParameterSpec spec;
  if (version >= 2) {
    spec.first_row_padding = root["first_row_padding"].flag();
    spec.no_sharing = root["no_sharing"].flag();
    known.insert({"first_row_padding", "no_sharing"});
  }
  read_scheme(root, spec);
  if (spec.reals && format_version_of(spec) == 1) spec.reals->precision.last_digit_error = 1;
  spec.cyclotomic_index = root["cyclotomic_index"].count();
  spec.plain_moduli = root["plain_moduli"].decimals();
  spec.moduli = root["moduli"].decimals();
  spec.special_moduli = root["special_moduli"].decimals();
  spec.key_row_primes = root["key_row_primes"].count();
  spec.rotation_primes = root["rotation_primes"].count();
  spec.secret = root["secret"].secret();
  spec.sigma = root["sigma"].real();
  spec.depth = root["depth"].count();
  spec.settings = root["settings"].texts_by_name();
  for (const Field& circuit : root["circuits"].elements(kMaxColumns)) spec.circuits.push_back(circuit.text());
  for (const Field& input : root["inputs"].elements(2 * kMaxColumns))
    spec.inputs.push_back(input.column(spec.residue_modulus()));

  Parameters parameters(std::move(spec), origin);
  const auto expect_derived = [&root](const std::string& key, std::size_t value) {
    root[key].expect(root[key].count() == value,
                     fmt::format("{} for this cyclotomic index and plaintext modulus", value));
  };
  expect_derived("ring_dimension", parameters.shape().dimension);
  expect_derived("slots", parameters.slots());
  const auto expect_name = [&root](const std::string& key, std::string_view name) {
    root[key].expect(root[key].text() == name, fmt::format("\"{}\" for this cyclotomic index", name));
  };
  expect_name("basis", basis_name(parameters.shape()));
  if (!parameters.is_real()) expect_name("reduction", name_of(parameters.shape().reduction));

  if (root.has("checksums"))
    for (const char* part : {"purpose", "rest"}) std::ignore = root["checksums"][part].text();

  for (const auto& [key, has_parts] : kReports) {
    root.check_report(key, has_parts);
    known.insert(key);
  }
  const Json written = parameters_to_json(parameters);
  for (const auto& item : written.items()) known.insert(item.key());
  root.refuse_keys_but(known);
  return parameters;
}

bool starts_as_json(InputFile& file) {
  const std::string start = file.read_start(256);
  const std::size_t first = start.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  return first != std::string::npos && start[first] == '{';
}

Parameters read_parameters(InputFile& file) {
  if (!starts_as_json(file))
    throw Error(ExitCode::bad_input, file.name() + ": expected a parameter file, which is a JSON object",
                kHint);
  if (file.available(kMaxParameterBytes + 1) > kMaxParameterBytes)
    throw Error(
        ExitCode::bad_input,
        fmt::format("{}: not a parameter file: it has over {} bytes", file.name(), kMaxParameterBytes),
        kHint);
  return parse_parameters(file.read_start(kMaxParameterBytes), file.name());
}

}  // namespace hetool::io
