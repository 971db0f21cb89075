#include "format/parameter_checksums.h"

#include <bit>
#include <nlohmann/json.hpp>

#include "base/digest.h"

namespace hetool::io {
namespace {

/// Its objects are sorted by key.
using SortedJson = nlohmann::json;

void hash_value(Hasher& hasher, const SortedJson& value) {
  if (value.is_number()) {
    hasher.add_number(std::bit_cast<Word>(value.get<double>()));
  } else if (value.is_structured()) {
    hasher.add_number(value.size());
    for (const auto& item : value.items()) {
      if (value.is_object()) hasher.add_text(item.key());
      hash_value(hasher, item.value());
    }
  } else {
    hasher.add_text(value.is_string() ? value.get<std::string>() : value.dump());
  }
}

std::string short_checksum(const SortedJson& value) {
  Hasher hasher;
  hash_value(hasher, value);
  return to_hex(hasher.finish()).substr(0, 16);
}

}  // namespace

Json checksums_of(const Parameters& parameters) {
  SortedJson rest = SortedJson::parse(parameters_to_json(parameters).dump());
  rest.erase("log2_qp");
  SortedJson purpose;
  for (const char* key : {"plain_moduli", "circuits", "settings", "inputs"}) {
    purpose[key] = rest.at(key);
    rest.erase(key);
  }
  return {{"purpose", short_checksum(purpose)}, {"rest", short_checksum(rest)}};
}

bool matches_checksums(InputFile& file, const Parameters& parameters) {
  const Json found = checksums_of(parameters);
  const Json stated = Json::parse(file.read_start(kMaxParameterBytes)).value("checksums", found);
  if (stated.at("purpose") != found.at("purpose"))
    throw Error(ExitCode::bad_input,
                file.name() +
                    ": the file is damaged or edited: its plain_moduli, circuits, settings or inputs fail "
                    "their checksum",
                "copy or make it again; or, if the change is meant, remove the key \"checksums\"");
  return stated.at("rest") == found.at("rest");
}

}  // namespace hetool::io
