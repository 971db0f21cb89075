#include "format/parameter_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>

#include "base/decimal.h"
#include "format/json_field.h"
#include "format/version_1.h"
#include "params/rings.h"
#include "schemes/registry.h"

namespace hetool::format {
namespace {

/// Moduli are strings, since many JSON readers round large numbers.
template <typename Words>
struct Moduli {
  Words& words;
};
template <typename Words>
Moduli(Words&) -> Moduli<Words>;

/// The one list of the keys that state something, for reading and for writing.
template <typename Spec, typename Visit>
void for_each_key(Spec& spec, Visit visit) {
  auto& [crypto, keys, schema, purpose] = spec;
  const auto own = [&](const char* key, auto& value) {
    if (schemes::has_key(spec.crypto, key)) visit(key, value);
  };
  visit("cyclotomic_index", crypto.cyclotomic_index);
  visit("depth", crypto.depth);
  visit("plain_moduli", Moduli{crypto.plain_moduli});
  visit("moduli", Moduli{crypto.moduli});
  visit("special_moduli", Moduli{crypto.special_moduli});
  visit("secret", crypto.secret);
  visit("sigma", crypto.sigma);
  own("packed_bits", crypto.packed_bits);
  own("digits", crypto.digits);
  own("scale_bits", crypto.scale_bits);
  own("level_primes", crypto.level_primes);

  visit("product_key", keys.product_key);
  visit("key_row_primes", keys.key_row_primes);
  own("word_bits", keys.word_bits);
  visit("rotation_primes", keys.rotation_primes);
  own("rotation_radix", keys.rotation_radix);
  own("rotations", keys.rotations);

  visit("inputs", schema.columns);
  own("bit_columns", schema.bit_columns);
  visit("first_row_padding", schema.first_row_padding);

  visit("circuits", purpose.circuits);
  visit("settings", purpose.options);
  visit("no_sharing", purpose.no_sharing);
  own("precision", purpose.precision.bits);
  own("for_sharing", purpose.precision.for_sharing);
  own("last_digit_error", purpose.precision.last_digit_error);
  own("function_bits", purpose.function_bits);
}

template <typename Value>
Json json_of(const Value& value) {
  return value;
}
Json json_of(const SecretDistribution& secret) { return secret.to_string(); }
Json json_of(const std::optional<int>& bits) { return bits ? Json(*bits) : Json(); }
Json json_of(const std::vector<ColumnSpec>& columns) { return columns_to_json(columns); }

Json json_of(const Moduli<const std::vector<Word>>& moduli) {
  Json strings = Json::array();
  for (const Word number : moduli.words) strings.push_back(std::to_string(number));
  return strings;
}

/// Reads a key's value into its member.
struct KeyReader {
  void read(std::size_t& count) const { count = field.count(); }
  void read(double& number) const { number = field.real(); }

  void read(bool& flag) const {
    field.expect(field.value().is_boolean(), "true or false");
    flag = field.value().get<bool>();
  }

  void read(int& bits) const {
    field.expect(field.count() <= std::numeric_limits<std::uint8_t>::max(), "a number of bits");
    bits = static_cast<int>(field.count());
  }

  void read(std::optional<int>& bits) const {
    if (!field.value().is_null()) read(bits.emplace());
  }

  void read(SecretDistribution& secret) const {
    secret = field.placed([name = field.text()] { return SecretDistribution::parse(name); });
  }

  void read(Moduli<std::vector<Word>> moduli) const {
    for (const Field& element : field.elements(kMaxKeyPrimes)) {
      const std::optional<Word> number = parse_decimal(element.text());
      element.expect(number.has_value(), "decimal digits of a word-size number");
      moduli.words.push_back(number.value());
    }
  }

  void read(std::vector<std::size_t>& amounts) const {
    for (const Field& element : field.elements(kMaxPackedBits)) amounts.push_back(element.count());
  }

  void read(std::vector<std::string>& names) const {
    // A column may be listed with its label and without.
    for (const Field& name : field.elements(&names == &spec.purpose.circuits ? kMaxColumns : 2 * kMaxColumns))
      names.push_back(name.text());
  }

  void read(std::vector<ColumnSpec>& columns) const {
    for (const Field& column : field.elements(2 * kMaxColumns)) {
      const std::string declaration = column["name"].text() + ":" + column["type"].text();
      columns.push_back(
          field.placed([&] { return ColumnSpec::parse(declaration, spec.crypto.residue_modulus()); }));
    }
  }

  void read(BuiltinOptions& options) const {
    field.expect(field.value().is_object(), "an object");
    for (const auto& item : field.value().items()) options[item.key()] = field[item.key()].text();
  }

  Field field;
  const ParameterSpec& spec;
};

ParameterSpec read_spec(const Field& root) {
  ParameterSpec spec;
  CryptoParameters& crypto = spec.crypto;
  crypto.scheme = root["scheme"].one_of(schemes::names());
  if (const auto multipliers = schemes::multipliers_of(crypto.scheme); !multipliers.empty())
    crypto.multiplier = root["multiplier"].one_of(multipliers);
  if (schemes::has_key(crypto, "reduction")) {
    const auto reduction = static_cast<ring::Reduction>(
        std::ranges::find(kReductionNames, root["reduction"].one_of(kReductionNames)) -
        kReductionNames.begin());
    if (reduction > ring::Reduction::tensor) crypto.reduction = reduction;
  }
  if (root.has("transcipher") && schemes::has_key(crypto, "transcipher"))
    spec.keys.transcipher = root["transcipher"].text();
  if (root.has("schema") && schemes::has_key(crypto, "schema")) spec.schema.sql = root["schema"].text();
  // Beside reals, the list is there only where a column is compared.
  if (root.has("bit_columns") && !schemes::has_key(crypto, "bit_columns"))
    KeyReader{root["bit_columns"], spec}.read(spec.schema.bit_columns);
  for_each_key(spec, [&](const char* key, auto&& value) { KeyReader{root[key], spec}.read(value); });
  if (root.has("passed_columns")) KeyReader{root["passed_columns"], spec}.read(spec.schema.passed_columns);
  if (root.has("headroom")) KeyReader{root["headroom"], spec}.read(spec.purpose.has_headroom);
  if (root.has("parties")) {
    Parties& parties =
        crypto.parties.emplace(Parties{.quorum = root["quorum"].count(), .nonce = root["nonce"].text()});
    KeyReader{root["parties"], spec}.read(parties.names);
    if (!parties.problem()) crypto.secret.draws = parties.pieces().size();
  }
  return spec;
}

/// A key that only reports has a figure, or an object of figures.
void check_report(const Field& report, const std::string& key, bool has_parts, const std::string& origin) {
  if (!has_parts) return report.expect(report.real() >= 0, "a number, 0 or more");
  report.expect(report.value().is_object(), "an object");
  for (const auto& item : report.value().items())
    Field(item.value(), key + "." + item.key(), origin)
        .expect(item.value().is_number() && item.value() >= 0, "a number, 0 or more");
}

}  // namespace

void check_format_version(std::uint64_t version, const std::string& origin) {
  if (version < 1 || version > kFormatVersion)
    throw Error(ExitCode::bad_input,
                fmt::format("{}: has format version {}, but this hetool reads versions 1 to {}", origin,
                            version, kFormatVersion),
                "it is damaged, or needs a later release");
}

Json columns_to_json(const std::vector<ColumnSpec>& columns) {
  Json list = Json::array();
  for (const ColumnSpec& column : columns)
    list.push_back({{"name", column.name}, {"type", column.type.to_string()}});
  return list;
}

Json parameters_to_json(const Parameters& parameters) {
  const ParameterSpec& spec = parameters.spec();
  const ring::RingShape& shape = parameters.shape();
  Json json{{"format_version", kFormatVersion}, {"scheme", spec.crypto.scheme}};
  if (!spec.crypto.multiplier.empty()) json["multiplier"] = spec.crypto.multiplier;
  json["ring_dimension"] = shape.dimension;
  json["basis"] = shape.has_normal_basis() ? "normal" : "power";
  if (schemes::has_key(spec.crypto, "reduction")) json["reduction"] = name_of(shape.reduction);
  json["slots"] = parameters.slots();
  json["log2_qp"] = std::ceil(100 * parameters.log2_key_modulus()) / 100;
  for_each_key(spec, [&json](const char* key, const auto& value) { json[key] = json_of(value); });
  if (!spec.schema.bit_columns.empty()) json["bit_columns"] = spec.schema.bit_columns;
  if (!spec.schema.passed_columns.empty()) json["passed_columns"] = spec.schema.passed_columns;
  if (spec.purpose.has_headroom) json["headroom"] = true;
  if (const std::optional<Parties>& parties = spec.crypto.parties)
    json.update({{"parties", parties->names}, {"quorum", parties->quorum}, {"nonce", parties->nonce}});
  if (!spec.keys.transcipher.empty()) json["transcipher"] = spec.keys.transcipher;
  if (!spec.schema.sql.empty()) json["schema"] = spec.schema.sql;
  return json;
}

Parameters parse_parameters(std::string_view text, const std::string& origin) {
  Json json = parse_json(text, origin);
  const Field root(json, "the whole file", origin);
  check_format_version(root["format_version"].count(), origin);
  if (root["format_version"].count() == 1) upgrade_parameters(json, origin);
  Parameters parameters = schemes::check(read_spec(root), origin);

  const Json written = parameters_to_json(parameters);
  for (const char* key : {"ring_dimension", "slots", "basis", "reduction"})
    if (written.contains(key))
      root[key].expect(root[key].value().dump() == written[key].dump(),
                       written[key].dump() + " for this cyclotomic index and plaintext modulus");
  if (root.has("checksums"))
    for (const char* part : {"purpose", "rest"}) std::ignore = root["checksums"][part].text();
  std::set<std::string> optional{"comment", "checksums"};
  for (const auto& [key, has_parts] : kReports) {
    if (root.has(key)) check_report(root[key], key, has_parts, origin);
    optional.insert(key);
  }
  // A key that nothing reads is a slip, or a wish that would go unmet.
  for (const auto& item : json.items())
    if (!written.contains(item.key()) && !optional.contains(item.key()))
      refuse_parameters(origin, shown(item.key()) + " is not a key of a parameter file",
                        "correct or remove it; a note may go under \"comment\"");
  return parameters;
}

bool starts_as_json(os::InputFile& file) {
  const std::string start = file.read_start(256);
  const std::size_t first = start.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  return first != std::string::npos && start[first] == '{';
}

Parameters read_parameters(os::InputFile& file) {
  if (!starts_as_json(file))
    refuse_parameters(file.name(), "expected a parameter file, which is a JSON object");
  if (file.available(kMaxParameterBytes + 1) > kMaxParameterBytes)
    refuse_parameters(file.name(),
                      fmt::format("not a parameter file: it has over {} bytes", kMaxParameterBytes));
  return parse_parameters(file.read_start(kMaxParameterBytes), file.name());
}

Json stated_json(os::InputFile& file) { return parse_json(file.read_start(kMaxParameterBytes), file.name()); }

}  // namespace hetool::format
