#include "presets.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report.h"

namespace hetool::cli {
namespace {

struct Preset {
  std::string_view name;
  std::string_view text;
};

constexpr auto kPresets = std::to_array<Preset>({
#include "presets.inc"
});

}  // namespace

Parameters find_preset(const std::string& name) {
  for (const Preset& preset : kPresets)
    if (names_match(preset.name, name)) return io::parse_parameters(preset.text, name);
  throw Error(ExitCode::bad_input, fmt::format("--preset: there is none called \"{}\"", name),
              "hetool paramgen --list-presets shows them");
}

std::vector<std::string_view> preset_names() {
  std::vector<std::string_view> names;
  names.reserve(kPresets.size());
  for (const Preset& preset : kPresets) names.push_back(preset.name);
  return names;
}

void list_presets(bool json) {
  io::Json list = io::Json::array();
  std::string text;
  for (const Preset& preset : kPresets) {
    const Parameters parameters = find_preset(std::string(preset.name));
    const io::Json file = io::parameters_to_json(parameters);
    io::Json& entry = list.emplace_back(io::Json{{"name", preset.name}});
    for (const char* key : {"scheme", "ring_dimension", "depth", "log2_qp"}) entry[key] = file[key];
    entry["security"] = describe_security(parameters);
    entry["comment"] = io::Json::parse(preset.text)["comment"];
    text +=
        fmt::format("{:<14}dimension {}, {:.0f} bits of modulus, {:.0f} bits of security\n{:<14}{}\n",
                    preset.name, parameters.shape().dimension, parameters.log2_key_modulus(),
                    entry["security"]["modern_bits"].get<double>(), "", entry["comment"].get<std::string>());
  }
  if (json)
    print_report({{"presets", list}}, true);
  else
    io::OutputFile(std::string(io::kStandardStream)).append(text);
}

}  // namespace hetool::cli
