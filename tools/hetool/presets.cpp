#include "presets.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "os/output_file.h"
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
    if (names_match(preset.name, name)) return format::parse_parameters(preset.text, name);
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
  format::Json list = format::Json::array();
  std::string text;
  for (const Preset& preset : kPresets) {
    const Parameters parameters = find_preset(std::string(preset.name));
    const format::Json file = format::parameters_to_json(parameters);
    format::Json& entry = list.emplace_back(format::Json{{"name", preset.name}});
    for (const char* key : {"scheme", "ring_dimension", "depth", "log2_qp"}) entry[key] = file[key];
    entry["security"] = describe_security(parameters);
    entry["comment"] = format::Json::parse(preset.text)["comment"];
    text +=
        fmt::format("{:<14}dimension {}, {:.0f} bits of modulus, {:.0f} bits of security\n{:<14}{}\n",
                    preset.name, parameters.shape().dimension, parameters.log2_key_modulus(),
                    entry["security"]["modern_bits"].get<double>(), "", entry["comment"].get<std::string>());
  }
  if (json)
    print_report({{"presets", list}}, true);
  else
    os::OutputFile(std::string(os::kStandardStream)).append(text);
}

}  // namespace hetool::cli
