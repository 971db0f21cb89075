#include "compile/computation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "base/decimal.h"
#include "base/utf8.h"
#include "circuit/ciphers/ciphers.h"
#include "circuit/netlist/netlist.h"
#include "circuit/rewrite/rewrite.h"
#include "language/builtins/statistics.h"
#include "language/syntax/parser.h"

namespace hetool::compile {
namespace {

bool accepts_coded(const ColumnType& declared, const ColumnType& found) {
  if (found.nullable && !declared.nullable) return false;
  const ColumnType wide = declared.without_missing();
  const ColumnType narrow = found.without_missing();
  const auto is_whole = [](const ColumnType& type) {
    return type.is_integer() || type.kind == ColumnType::Kind::integer;
  };
  if (wide.is_real())
    return (is_whole(narrow) || narrow.kind == ColumnType::Kind::decimal) &&
           Interval::of(wide).holds(narrow.lowest.value()) &&
           Interval::of(wide).holds(narrow.highest.value());
  const bool is_alike = (is_whole(wide) && is_whole(narrow)) ||
                        (wide.is_ranged() && wide.kind == narrow.kind && wide.places() == narrow.places());
  return wide == narrow || (is_alike && Range::of_values(wide).holds(Range::of_values(narrow)));
}

}  // namespace

BuiltinOptions parse_settings(const std::vector<std::string>& assignments) {
  BuiltinOptions settings;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0)
      throw Error(ExitCode::bad_input, fmt::format("--set: expected NAME=VALUE, found \"{}\"", assignment),
                  "for example --set rounds=8");
    if (!settings.emplace(assignment.substr(0, equals), assignment.substr(equals + 1)).second)
      throw Error(ExitCode::bad_input,
                  fmt::format("--set: \"{}\" is given twice", assignment.substr(0, equals)));
  }
  return settings;
}

bool is_builtin(std::string_view name) {
  return ciphers::find(builtin_name(name)) != nullptr || language::names_statistics(name);
}

std::string builtin_name(std::string_view name) {
  std::string canonical;
  for (const char letter : name)
    if (letter != '-' || (canonical != "simon" && canonical != "aes"))
      canonical += letter == '/' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return canonical;
}

Circuit builtin_circuit(std::string_view name, const BuiltinOptions& settings) {
  const ciphers::Cipher* cipher = ciphers::find(builtin_name(name));
  if (cipher == nullptr) {
    std::string names;
    for (const ciphers::Cipher& known : ciphers::all())
      if (!known.name.ends_with("-decrypt")) names += known.name + ", ";
    throw Error(ExitCode::bad_input, fmt::format("there is no circuit \"{}\"", name),
                fmt::format("the circuits are {}each of them with -decrypt, stats, linreg, logreg, and "
                            "files: a program (.he), "
                            "Bristol, BLIF or AIGER",
                            names));
  }
  std::size_t rounds = cipher->rounds;
  for (const auto& [setting, value] : settings) {
    if (setting != "rounds")
      throw Error(ExitCode::bad_input, fmt::format("--set: {} has no setting \"{}\"", name, setting),
                  "its one setting is rounds");
    rounds = parse_decimal(value).value_or(0);
    if (rounds < 1 || rounds > cipher->rounds)
      throw Error(ExitCode::bad_input,
                  fmt::format("--set rounds: expected 1 to {}, found \"{}\"", cipher->rounds, value));
  }
  return cipher->circuit(rounds);
}

Computation read_computation(const std::string& file_name, std::string bytes) {
  const std::optional<netlist::Format> format =
      file_name.ends_with(".he") ? std::nullopt : netlist::recognise(file_name, bytes);
  if (format) return Netlist{netlist::read(*format, file_name, bytes)};
  return language::parse(file_name, std::move(bytes), language::Inputs::declared);
}

Computation builtin_computation(std::string_view name, const BuiltinOptions& settings) {
  if (language::names_statistics(name)) return language::statistics_program(name, settings);
  return builtin_circuit(name, settings);
}

BuiltinOptions settings_for(std::string_view name, BuiltinOptions settings,
                            const std::vector<std::string>& names) {
  std::erase_if(settings, [&](const auto& setting) {
    const auto has_it = [&setting](std::string_view own) {
      return language::has_setting(own, setting.first);
    };
    return !has_it(name) && std::ranges::any_of(names, has_it);
  });
  return settings;
}

std::string name_of(const Computation& computation) {
  const Circuit* circuit = circuit_of(computation);
  const std::string& name =
      circuit != nullptr ? circuit->name() : std::get<language::Query>(computation).origin;
  std::string base = std::filesystem::path(name).filename();
  // Parameters are JSON, and a file's name may be any bytes.
  if (!is_utf8(base))
    std::ranges::replace_if(
        base, [](unsigned char byte) { return byte >= 0x80; }, '?');
  return base;
}

const Circuit* circuit_of(const Computation& computation) {
  const auto* netlist = std::get_if<Netlist>(&computation);
  return netlist != nullptr ? &netlist->circuit : std::get_if<Circuit>(&computation);
}

const language::Statistics* statistics_of(const Computation& computation) {
  const auto* query = std::get_if<language::Query>(&computation);
  return query != nullptr && query->statistics ? &*query->statistics : nullptr;
}

std::vector<Circuit> alternatives_of(const Computation& computation) {
  if (const auto* netlist = std::get_if<Netlist>(&computation))
    return rewrite::alternatives(netlist->circuit);
  return {std::get<Circuit>(computation)};
}

WantedColumns columns_wanted_by(const Computation& computation) {
  WantedColumns wanted;
  if (const Circuit* circuit = circuit_of(computation)) {
    for (const Port& port : circuit->inputs()) wanted.names.push_back(port.spec.name);
    return wanted;
  }
  const auto& query = std::get<language::Query>(computation);
  wanted = {query.undeclared_names(), query.statistics.has_value()};
  if (query.statistics && query.statistics->is_fit()) wanted.names.push_back(query.statistics->label);
  for (const language::Declaration& declaration : query.declarations)
    wanted.names.push_back(declaration.name);
  return wanted;
}

std::vector<ColumnSpec> declared_inputs(const Computation& computation, Word modulus) {
  const Circuit* circuit = circuit_of(computation);
  return circuit != nullptr ? specs_of(circuit->inputs())
                            : std::get<language::Query>(computation).declared_inputs(modulus);
}

bool accepts(const Computation& computation, const ColumnType& declared,
             const language::InputColumn& column) {
  const ColumnType& found = column.spec.type;
  if (circuit_of(computation) != nullptr)
    return declared.bits == found.bits && !found.is_fraction() && !found.is_real() && !found.is_coded();
  if (declared.is_coded() || found.is_coded()) return accepts_coded(declared, found);
  const Range range = column.encrypted ? column.encoding.range(found) : Range::of(found);
  if (declared.is_real())
    return found.is_number() &&
           Interval::of(declared).holds(found.is_real() ? Interval::of(found) : Interval::of(range));
  return declared == found ||
         (declared.is_integer() && found.is_integer() && Range::of(declared).holds(range));
}

}  // namespace hetool::compile
