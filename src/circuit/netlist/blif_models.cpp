#include "circuit/netlist/blif_models.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "circuit/netlist/limits.h"

namespace hetool::netlist::blif {
namespace {

/// They say nothing about the function.
constexpr auto kAnnotations = std::to_array<std::string_view>(
    {".attr", ".param", ".cname", ".area", ".delay", ".wire_load_slope", ".wire", ".input_arrival",
     ".default_input_arrival", ".output_required", ".default_output_required", ".input_drive",
     ".default_input_drive", ".output_load", ".default_output_load", ".max_input_load",
     ".default_max_input_load"});

/// Cells of yosys that have no output: what a design asserts, assumes or prints.
constexpr auto kObservers = std::to_array<std::string_view>(
    {"$assert", "$assume", "$cover", "$live", "$fair", "$check", "$print", "$scopeinfo"});

/// Yosys and ABC sign their files, and end every model.
bool is_from_tool(const Source& source) {
  std::string_view bytes = source.bytes();
  const std::string_view first = take_line(bytes);
  return source.is_from_yosys() ||
         (first.starts_with('#') && first.find("written by ABC") != std::string_view::npos);
}

class ModelParser : WordReader {
 public:
  explicit ModelParser(const Source& source) : WordReader(source, /*backslash_joins_lines=*/true) {}

  std::vector<Model> parse() && {
    std::vector<Model> models;
    for (next_line(); !words().empty();) {
      source_.check_limit(line(), models.size() + 1, kMaxModels, "models");
      models.push_back(parse_model());
    }
    if (models.empty()) throw source_.truncated(line(), ".model");
    return models;
  }

 private:
  /// The end of the file, and the next model, imply an .end.
  [[nodiscard]] bool at_end_of_model() const {
    return words().empty() || words()[0] == ".end" || words()[0] == ".model";
  }

  /// Leaves the reader on the next model.
  Model parse_model() {
    model_ = {.title = {.line = line()}};
    wires_by_name_.clear();
    if (words()[0] == ".model") {
      if (words().size() > 1) model_.title.name = checked_name(words()[1]);
      next_line();
    } else if (words()[0] != ".inputs" && words()[0] != ".outputs") {
      throw refusal(".model", "everything in BLIF stands between .model NAME and .end");
    }
    while (!at_end_of_model()) {
      if (words()[0] == ".names") {
        parse_cover();
      } else if (words()[0] == ".exdc") {
        // What follows only says where the outputs do not matter.
        while (!at_end_of_model()) next_line();
      } else {
        parse_command();
        next_line();
      }
    }
    // A file that is cut short within a cover would pass for another circuit.
    if (words().empty() && (has_ended_a_model_ || is_from_tool(source_)))
      throw source_.truncated(line(), ".end");
    if (!words().empty() && words()[0] == ".end") {
      has_ended_a_model_ = true;
      next_line();
    }
    for (const std::string_view name : {"$false", "$true", "$undef"}) imply_constant(name);
    return std::move(model_);
  }

  /// With -impltf, yosys uses its constants without defining them.
  void imply_constant(std::string_view name) {
    const auto entry = wires_by_name_.find(name);
    if (entry == wires_by_name_.end()) return;
    const LocalWire wire = entry->second;
    if (std::ranges::count(model_.covers, wire, &Cover::output) > 0 ||
        std::ranges::count(model_.inputs, wire, &ModelPort::wire) > 0)
      return;
    model_.covers.push_back(
        {.output = wire, .cubes = {""}, .value = name == "$true", .line = model_.wires[wire].line});
  }

  void parse_command() {
    const std::string_view command = words()[0];
    if (command == ".inputs" || command == ".outputs") {
      std::vector<ModelPort>& ports = command == ".inputs" ? model_.inputs : model_.outputs;
      source_.check_limit(line(), ports.size() + words().size() - 1, kMaxPortBits, "bits of ports");
      for (std::size_t at = 1; at < words().size(); ++at) {
        ports.push_back({wire_of(words()[at]), line()});
        model_.ports_by_name[words()[at]] = ports.back().wire;
      }
    } else if (command == ".conn" || command == ".barbuf") {
      if (words().size() != 3) throw refusal("two wires", "write .conn FROM TO");
      count_gate();
      model_.covers.push_back({{wire_of(words()[1])}, wire_of(words()[2]), {"1"}, true, line()});
    } else if (command == ".subckt" || command == ".gate") {
      parse_instance();
    } else if (command == ".blackbox") {
      model_.is_black_box = true;
    } else if (command == ".latch" || command == ".mlatch") {
      throw source_.sequential(line(), "the latch " + quote(words()));
    } else if (command != ".clock" && std::ranges::find(kAnnotations, command) == kAnnotations.end()) {
      throw refusal(".inputs, .outputs, .names, .conn, .subckt or .end",
                    "write plain BLIF, as yosys does with synth -flatten and write_blif");
    }
  }

  /// Leaves the reader on the next command.
  void parse_cover() {
    if (words().size() < 2) throw refusal("at least one wire", "write .names INPUT... OUTPUT");
    source_.check_limit(line(), words().size() - 2, kMaxCoverInputs, "inputs of a cover");
    count_gate();
    Cover cover{.line = line()};
    for (std::size_t at = 1; at + 1 < words().size(); ++at) cover.inputs.push_back(wire_of(words()[at]));
    cover.output = wire_of(words().back());
    for (next_line(); !words().empty() && !words()[0].starts_with('.'); next_line()) parse_cube(cover);
    model_.covers.push_back(std::move(cover));
  }

  void parse_cube(Cover& cover) {
    const std::size_t width = cover.inputs.size();
    // A backslash may have split the cube over several lines.
    const bool is_split =
        std::find(words().front().begin(), words().back().begin(), '\n') != words().back().begin();
    std::string cube;
    for (std::size_t at = 0; at + 1 < words().size() && cube.size() <= width; ++at) cube += words()[at];
    const std::string_view value = words().back();
    if ((words().size() > 2 && !is_split) || cube.size() != width ||
        cube.find_first_not_of("01-") != std::string_view::npos || (value != "0" && value != "1"))
      throw refusal(width == 0 ? "0 or 1" : fmt::format("{} of 0, 1 and -, then a space and 0 or 1", width),
                    fmt::format("a row has a place for each wire of the .names on line {}", cover.line));
    if (!cover.cubes.empty() && cover.value != (value == "1"))
      throw refusal(fmt::format("the output {} of the rows above", cover.value ? 1 : 0),
                    "a cover lists either where its output is 1 or where it is 0");
    if (!cover.cubes.empty()) count_gate();
    cover.value = value == "1";
    cover.cubes.push_back(std::move(cube));
  }

  void parse_instance() {
    constexpr std::string_view kHint = "write .subckt MODEL PORT=WIRE ...";
    if (words().size() < 2) throw refusal("the name of a model", kHint);
    if (std::ranges::count(kObservers, words()[1]) > 0) return;
    count_gate();
    Instance instance{{words()[1], line()}};
    for (std::size_t at = 2; at < words().size(); ++at) {
      const std::string_view word = words()[at];
      const std::size_t equals = word.find('=');
      if (equals == std::string_view::npos || equals == 0 || equals + 1 == word.size())
        throw source_.error(line(), "PORT=WIRE", quote(word), kHint);
      if (!instance.connections.emplace(word.substr(0, equals), wire_of(word.substr(equals + 1))).second)
        throw source_.error(line(), "one wire for each port", "a second in " + quote(word), kHint);
    }
    model_.instances.push_back(std::move(instance));
  }

  [[nodiscard]] std::string_view checked_name(std::string_view name) const {
    source_.check_limit(line(), name.size(), kMaxWireNameBytes, "bytes in a name");
    return name;
  }

  LocalWire wire_of(std::string_view name) {
    const auto [entry, is_new] = wires_by_name_.try_emplace(checked_name(name), model_.wires.size());
    if (is_new) {
      source_.check_limit(line(), ++wires_, kMaxWires, "wires");
      model_.wires.push_back({name, line()});
    }
    return entry->second;
  }

  void count_gate() { source_.check_limit(line(), ++gates_, kMaxGates, "gates"); }

  Model model_;
  std::map<std::string_view, LocalWire> wires_by_name_;
  bool has_ended_a_model_ = false;
  /// The gates of all models together.
  std::size_t gates_ = 0;
  std::size_t wires_ = 0;
};

}  // namespace

std::vector<Model> parse_models(const Source& source) { return ModelParser(source).parse(); }

}  // namespace hetool::netlist::blif
