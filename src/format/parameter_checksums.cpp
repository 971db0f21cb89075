#include "format/parameter_checksums.h"

#include <bit>
#include <nlohmann/json.hpp>
#include <set>

#include "base/digest.h"

namespace hetool::format {
namespace {

void hash_value(Hasher& hasher, const Json& value) {
  if (value.is_number()) {
    hasher.add_number(std::bit_cast<Word>(value.get<double>()));
  } else if (value.is_structured()) {
    hasher.add_number(value.size());
    if (value.is_array())
      for (const Json& element : value) hash_value(hasher, element);
    std::set<std::string> keys;
    if (value.is_object())
      for (const auto& item : value.items()) keys.insert(item.key());
    for (const std::string& key : keys) hash_value(hasher.add_text(key), value.at(key));
  } else {
    hasher.add_text(value.is_string() ? value.get<std::string>() : value.dump());
  }
}

std::string short_checksum(const Json& value) {
  Hasher hasher;
  hash_value(hasher, value);
  return to_hex(hasher.finish()).substr(0, 16);
}

}  // namespace

Json checksums_of(const Json& file) {
  Json rest = file;
  for (const auto& [key, has_parts] : kReports) rest.erase(key);
  for (const char* key : {"comment", "checksums"}) rest.erase(key);
  Json purpose;
  for (const char* key : {"plain_moduli", "circuits", "settings", "inputs", "schema"}) {
    if (!rest.contains(key)) continue;
    purpose[key] = rest.at(key);
    rest.erase(key);
  }
  return {{"purpose", short_checksum(purpose)}, {"rest", short_checksum(rest)}};
}

bool matches_checksums(os::InputFile& file) {
  const Json whole = stated_json(file);
  const Json found = checksums_of(whole);
  const Json stated = whole.value("checksums", found);
  if (stated.at("purpose") != found.at("purpose"))
    throw Error(ExitCode::bad_input,
                file.name() +
                    ": the file is damaged or edited: its plain_moduli, circuits, settings or inputs fail "
                    "their checksum",
                "copy or make it again; or, if the change is meant, remove the key \"checksums\"");
  return stated.at("rest") == found.at("rest");
}

}  // namespace hetool::format
